// Carries the choice of a tag to Python, from HTML that was drawn inside [data-relay].
// Buttons there are either on show, for one token, or in a popover that a click on a token opens.

const relays = (window.posmiRelays ??= { senders: new Map() });
const PATIENCE = 3000; // ms, after which a question that is still on show can be answered again
const PAUSE = 500, TRIES = 20; // ms between looks at whether a choice has arrived, and their number

// Streamlit may drop a trigger, so a choice is sent until the page shows that it has been taken.
function deliver(relay, value, tries = 0) {
  const done = document.querySelector(`[data-relay="${relay}"]`)?.dataset.done;
  if (Number(done) >= value.id || tries === TRIES) return;
  const idle = tries > 1 && document.querySelector('[data-test-script-state="notRunning"]');
  if (!tries || idle) relays.senders.get(relay)?.(value);
  setTimeout(deliver, PAUSE, relay, value, tries + 1);
}

function send(palette, choice) {
  if (palette.popover) palette.hidePopover();
  else if (performance.now() - (palette.spentAt ?? -PATIENCE) < PATIENCE) return;
  palette.spentAt = performance.now();
  const { relay, about } = palette.closest("[data-relay]").dataset;
  deliver(relay, { id: Date.now(), about, token: Number(palette.dataset.for), ...choice });
}

function press(button, always) {
  const palette = button.closest(".posmi-palette");
  const { tag, verb } = button.dataset;
  if (verb) send(palette, { verb });
  else if (tag) send(palette, { tag: decodeURIComponent(tag), always });
  else sendTyped(palette.querySelector("input"), always);
}

function sendTyped(field, always) {
  if (!field.value.trim()) return field.focus();
  send(field.closest(".posmi-palette"), { tag: field.value, always });
  field.value = "";
  field.blur();
}

function open(token) {
  const palette = token.closest("[data-relay]").querySelector(".posmi-menu");
  palette.popover = "auto";
  palette.dataset.for = token.dataset.token;
  palette.querySelector(".posmi-menu-word").textContent = token.firstChild.textContent;
  palette.querySelector(".posmi-menu-label").textContent = token.title;
  document.querySelector(".posmi-chosen")?.classList.remove("posmi-chosen");
  token.classList.add("posmi-chosen");
  palette.showPopover();
  const at = token.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = palette;
  const top = at.bottom + height + 12 < innerHeight ? at.bottom + 4 : at.top - height - 4;
  palette.style.left = `${Math.max(8, Math.min(at.left, innerWidth - width - 8))}px`;
  palette.style.top = `${Math.max(8, top)}px`;
}

function clicked(click) {
  const button = click.target.closest?.(".posmi-palette button");
  const token = click.target.closest?.("[data-relay] [data-token]");
  // The second click of a double click may land on the next question.
  if (button && click.detail < 2) press(button, "always" in button.dataset);
  else if (token && getSelection().isCollapsed) open(token);
}

function typed(event) {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target.matches("input:not([type=radio]), textarea")) {
    if (event.key === "Enter" && event.target.closest(".posmi-palette")) {
      sendTyped(event.target, event.shiftKey);
    }
    return;
  }
  const asking = document.querySelector("[role=dialog]") ? null : document.querySelector(".posmi-asking");
  const palette = document.querySelector(".posmi-menu:popover-open") ?? asking;
  // A keyboard for another script, or Shift with a digit, goes by the key's place.
  const key = /^[a-z]$/i.test(event.key) ? event.key : event.code.replace(/^(Key|Digit|Numpad)/, "");
  const button = key && palette?.querySelector(`[data-key="${CSS.escape(key.toLowerCase())}"]`);
  if (!button) return;
  event.preventDefault();
  event.stopImmediatePropagation(); // Streamlit has keys of its own
  press(button, event.shiftKey);
}

if (!relays.listening) {
  relays.listening = true;
  document.documentElement.classList.add("posmi-listening");
  window.addEventListener("click", clicked);
  window.addEventListener("keydown", typed, true);
}

export default function ({ data: relay, setTriggerValue }) {
  const sender = (value) => setTriggerValue("chosen", value);
  relays.senders.set(relay, sender);
  return () => relays.senders.get(relay) === sender && relays.senders.delete(relay);
}
