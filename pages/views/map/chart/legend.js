// A button for each group. Pointing at one picks its words out, and pressing it hides them.

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function fillLegend(legend, scene, changed) {
  const { groups, title } = scene.colouring;
  const buttons = [...legend.children];
  const refresh = () => {
    for (const [number, button] of buttons.entries()) button.ariaPressed = !scene.hidden.has(number);
    scene.pickOut();
    changed();
  };
  const content = JSON.stringify([title, groups]);
  if (legend.content === content) return; // and whichever button has the focus keeps it
  legend.content = content;
  legend.ariaLabel = `Legend: ${title}`;
  buttons.length = 0;
  groups.forEach((group, number) => {
    const mark = element("span");
    mark.innerHTML = `<svg viewBox="-1 -1 2 2" aria-hidden="true"><path d="${shapeOf(group)}"/></svg>`;
    mark.style.color = group.colour;
    const name = element("b", {}, element("bdi", {}, shortened(group.name)));
    const examples = group.examples.map((word) => element("bdi", {}, shortened(word)));
    const button = element(
      "button",
      { tabIndex: number ? -1 : 0, title: "Click to hide. Double-click to show alone." },
      mark,
      name,
      ...examples,
    );
    const spotlight = (on) => () => {
      scene.spotlit = on && !scene.hidden.has(number) ? number : null;
      refresh();
    };
    button.onpointerenter = (event) => spotlight(event.pointerType === "mouse")();
    button.onfocus = () => spotlight(button.matches(":focus-visible"))();
    button.onpointerleave = button.onblur = spotlight(false);
    button.onclick = (click) => {
      if (click.detail === 2 || click.shiftKey) {
        const alone = scene.hidden.size >= groups.length - 1 && groups.length > 2;
        scene.hidden = new Set(alone ? [] : [...groups.keys()].filter((other) => other !== number));
      } else if (!scene.hidden.delete(number)) scene.hidden.add(number);
      spotlight(false)();
    };
    button.onkeydown = (event) => {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      const [right, down] = ARROWS[event.key];
      buttons.at((number + right + down) % buttons.length).focus();
    };
    buttons.push(button);
  });
  legend.replaceChildren(...buttons);
  scene.spotlit = null;
  refresh();
}
