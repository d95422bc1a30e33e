// Points, stamped straight into pixels. That is several times as fast as a canvas's own shapes,
// and needs no WebGL, which many remote desktops lack.

// Outlines in a box from -1 to 1, of about equal area. Their number shares no factor with that of
// the palette's colours, so no two of the first 140 clusters look the same.
const SHAPES = [
  "M-.8 0a.8 .8 0 1 0 1.6 0a.8 .8 0 1 0-1.6 0",
  "M0-1L1 .8H-1Z",
  "M-.7-.7H.7V.7H-.7Z",
  "M0-1L1 0L0 1L-1 0Z",
  "M0 1L1-.8H-1Z",
  "M-.33-1H.33V-.33H1V.33H.33V1H-.33V.33H-1V-.33H-.33Z",
  "M-1-.45H1V.45H-1Z",
];
const stamps = new Map();

function shapeOf(group) {
  return SHAPES[group.number % SHAPES.length];
}

// The pixels that a shape covers, as runs of three: across, down and how fully.
function stamp(shape, radius) {
  const key = `${radius} ${shape}`;
  if (!stamps.has(key)) {
    const half = Math.ceil(radius);
    const side = 2 * half + 1;
    const context = new OffscreenCanvas(side, side).getContext("2d", { willReadFrequently: true });
    context.setTransform(radius, 0, 0, radius, side / 2, side / 2);
    context.fill(new Path2D(shape));
    const covered = [];
    context.getImageData(0, 0, side, side).data.forEach((alpha, at) => {
      if (at % 4 === 3 && alpha)
        covered.push(((at >> 2) % side) - half, Math.floor(at / 4 / side) - half, alpha);
    });
    stamps.set(key, Int16Array.from(covered));
  }
  return stamps.get(key);
}

function channels(colour) {
  const context = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  context.fillStyle = colour;
  context.fillRect(0, 0, 1, 1);
  return context.getImageData(0, 0, 1, 1).data;
}

function hexChannels(colour) {
  return [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
}

// Rare words first, so that common ones lie on top; and faint ones before all the others.
function stampDots(image, ratio, scene) {
  const { width, height, data: pixels } = image;
  const { visible, screenX, screenY, radii, faint, colouring } = scene;
  const inks = colouring.groups.map((group) => hexChannels(group.colour));
  const known = colouring.groups.map(() => []);
  for (const pass of [1, 0]) {
    const opacity = (pass ? 0.2 : 0.82) / 255;
    for (let place = visible.length - 1; place >= 0; place--) {
      const row = visible[place];
      if (faint[row] !== pass) continue;
      const group = colouring.of[row];
      const halves = Math.round(2 * radii[row] * ratio);
      const covered = (known[group][halves] ??= stamp(shapeOf(colouring.groups[group]), halves / 2));
      const [red, green, blue] = inks[group];
      const left = Math.floor(screenX[row] * ratio);
      const top = Math.floor(screenY[row] * ratio);
      for (let i = 0; i < covered.length; i += 3) {
        const x = left + covered[i];
        const y = top + covered[i + 1];
        if (x < 0 || y < 0 || x >= width || y >= height) continue;
        const at = 4 * (y * width + x);
        const share = covered[i + 2] * opacity;
        pixels[at] += (red - pixels[at]) * share;
        pixels[at + 1] += (green - pixels[at + 1]) * share;
        pixels[at + 2] += (blue - pixels[at + 2]) * share;
      }
    }
  }
}
