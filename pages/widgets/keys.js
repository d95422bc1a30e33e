// What the mouse can do and the keyboard otherwise could not.

window.posmiKeys ??= (press) => {
  const focus = (token) => {
    token.tabIndex = token.tabIndex === 0 ? 0 : -1;
    token.focus();
  };
  if (press.key === "Tab") {
    // A table selects its first cell as it gets the focus, which would open that row. A button
    // below it stands in.
    for (const table of document.querySelectorAll("[class*=st-key-clickable-] :is(canvas, canvas td)")) {
      table.tabIndex = -1;
    }
    // Words that can be corrected are one stop, in which the arrows move.
    for (const words of document.querySelectorAll("[data-relay]")) {
      const first = words.querySelector(".keyword [data-token]") ?? words.querySelector("[data-token]");
      if (first) first.tabIndex = 0;
    }
  }
  const token = press.target.closest?.("[data-relay] [data-token]");
  if (!token) return;
  const words = token.closest("[data-relay]");
  if (press.key === "Enter") {
    press.preventDefault();
    token.click();
    words.querySelector(".posmi-menu button")?.focus();
  } else if (press.key.startsWith("Arrow")) {
    press.preventDefault();
    const across = /Left|Right/.test(press.key);
    const ahead = getComputedStyle(token).direction === "rtl" ? "ArrowLeft" : "ArrowRight";
    const stops = across ? "[data-token]" : ".keyword [data-token], .posmi-line > :first-child";
    const all = [...words.querySelectorAll("[data-token]")];
    const at = all.indexOf(token);
    const onward = [ahead, "ArrowDown"].includes(press.key) ? all.slice(at + 1) : all.slice(0, at).reverse();
    const next = onward.find((other) => other.matches(stops));
    if (next) focus(next);
  }
};
window.addEventListener("keydown", window.posmiKeys, true);
