// Which part of the layout is on the screen. A layout's points lie between 0 and 1.

const MARGINS = [24, 38]; // pixels beside the whole layout, and above it for the tools
const MOST_STRETCH = 1.6;
const MOST_ZOOM = 400;

class Camera {
  width = 1;
  height = 1;
  x = 0.5;
  y = 0.5;
  zoom = 1;

  // Pixels to a unit, across and down.
  get scale() {
    const [across, down] = [this.width, this.height].map((side, axis) =>
      Math.max(1, side - 2 * MARGINS[axis]),
    );
    const most = MOST_STRETCH * Math.min(across, down);
    return [Math.min(across, most) * this.zoom, Math.min(down, most) * this.zoom];
  }

  toScreen(x, y) {
    const [across, down] = this.scale;
    return [this.width / 2 + (x - this.x) * across, this.height / 2 + (y - this.y) * down];
  }

  shows(x, y, inset = 0) {
    return x >= inset && y >= inset && x <= this.width - inset && y <= this.height - inset;
  }

  reset() {
    Object.assign(this, { x: 0.5, y: 0.5, zoom: 1 });
  }

  // Drag the layout by so many pixels.
  pan(right, down) {
    const scale = this.scale;
    this.x = clamp(this.x - right / scale[0], 0, 1);
    this.y = clamp(this.y - down / scale[1], 0, 1);
  }

  // What lies under the pixel stays there.
  zoomBy(factor, x = this.width / 2, y = this.height / 2) {
    const zoom = clamp(this.zoom * factor, 1, MOST_ZOOM);
    const growth = zoom / this.zoom - 1;
    this.zoom = zoom;
    this.pan((this.width / 2 - x) * growth, (this.height / 2 - y) * growth);
    if (zoom === 1) this.reset();
  }

  // Show these points, as closely as `closest` allows.
  frame(xs, ys, closest) {
    const [[left, right], [top, bottom]] = [extent(xs), extent(ys)];
    this.zoom = clamp(0.8 / Math.max(right - left, bottom - top, 1e-6), 1, closest);
    if (this.zoom === 1) this.reset();
    else Object.assign(this, { x: (left + right) / 2, y: (top + bottom) / 2 });
  }
}

function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

function extent(values) {
  return values.reduce(([low, high], v) => [Math.min(low, v), Math.max(high, v)], [Infinity, -Infinity]);
}
