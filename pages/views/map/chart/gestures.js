// The mouse, fingers and keys on the canvas.

const SLIP = 4; // pixels that a click may move
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEYS = { "+": "in", "=": "in", "-": "out", 0: "whole", a: "all", Escape: "clear" };

function followPointers(map) {
  const { canvas, camera } = map;
  const fingers = new Map();
  let drag = null;
  const at = (event) => [event.offsetX, event.offsetY];
  const apart = ([a, b]) => Math.hypot(a[0] - b[0], a[1] - b[1]);

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, at(event));
    const lasso = fingers.size === 1 && (event.shiftKey || map.lassoing);
    drag = { start: at(event), moved: fingers.size > 1, corners: lasso ? [at(event)] : null };
    map.outline(null);
  });

  canvas.addEventListener("pointermove", (event) => {
    const [last, now] = [fingers.get(event.pointerId), at(event)];
    if (!last) return map.point(map.wordAt(...now));
    drag.moved ||= apart([drag.start, now]) > SLIP;
    if (!drag.moved) return;
    const before = [...fingers.values()];
    fingers.set(event.pointerId, now);
    map.point(null);
    if (drag.corners) {
      drag.corners.push(now);
      return map.outline(drag.corners);
    }
    camera.pan((now[0] - last[0]) / fingers.size, (now[1] - last[1]) / fingers.size);
    if (fingers.size === 2) {
      const [a, b] = fingers.values();
      camera.zoomBy(apart([a, b]) / (apart(before) || 1), (a[0] + b[0]) / 2, (a[1] + b[1]) / 2);
    }
    map.redraw();
  });

  for (const type of ["pointerup", "pointercancel"]) {
    canvas.addEventListener(type, (event) => {
      if (!fingers.delete(event.pointerId) || fingers.size) return;
      map.outline(null);
      if (type === "pointercancel") return;
      if (!drag.moved) map.click(...at(event));
      else if (drag.corners) map.select(map.scene.inside(drag.corners));
    });
  }

  canvas.addEventListener("pointerleave", () => map.point(null));
  const wheel = (event) => {
    if (event.deltaY > 0 && camera.zoom === 1 && !event.ctrlKey) return; // the page scrolls on
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
    camera.zoomBy(2 ** (-clamp(pixels, -200, 200) / 300), ...at(event));
    map.point(null);
    map.redraw();
  };
  canvas.addEventListener("wheel", wheel, { passive: false });
}

function followKeys(map) {
  const { canvas, camera, scene } = map;

  // To the nearest word that way, among those that are spelled out. Past the last, the map moves.
  function step([right, down]) {
    const from = map.pointed ?? scene.chosen;
    const spelled = map.labels.filter((label) => label.style !== "name").map((label) => label.row);
    const rows = spelled.length ? spelled : scene.visible;
    if (from === null || !scene.shown[from]) {
      return map.point(
        least(rows, (row) =>
          Math.hypot(scene.screenX[row] - camera.width / 2, scene.screenY[row] - camera.height / 2),
        ),
        true,
      );
    }
    const next = least(rows, (row) => {
      const [x, y] = [scene.screenX[row] - scene.screenX[from], scene.screenY[row] - scene.screenY[from]];
      const ahead = x * right + y * down;
      return ahead > 0 ? ahead + 2 * Math.abs(x * down - y * right) : Infinity;
    });
    if (next === null && camera.zoom > 1) pan([right, down]);
    else map.point(next ?? from, true);
  }

  function pan([right, down]) {
    camera.pan(-60 * right, -60 * down);
    map.redraw();
  }

  canvas.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ARROWS) (event.shiftKey ? pan : step)(ARROWS[event.key]);
    else if (event.key in KEYS) map.commands[KEYS[event.key]]();
    else if (event.key !== "Enter" && event.key !== " ") return;
    else if (map.pointed !== null) map.choose(map.pointed);
    event.preventDefault();
    event.stopPropagation();
  });
  canvas.addEventListener("blur", () => map.point(null));
}
