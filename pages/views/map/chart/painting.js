// Draws a scene on a canvas: dots, marks, lines to the neighbours, and labels.

const MOST_RINGS = 400; // more would hide the dots, which stand out from the faint ones anyway

class Painter {
  widths = new Map();

  constructor(canvas) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d", { alpha: false });
  }

  readTheme(element) {
    const style = getComputedStyle(element);
    const [ink, paper] = ["text", "background"].map((name) => style.getPropertyValue(`--st-${name}-color`));
    this.theme = { ink, paper, family: style.fontFamily, ground: new Uint32Array(channels(paper).buffer)[0] };
    this.widths.clear();
  }

  font(style) {
    return `${STYLES[style].font} ${this.theme.family}`;
  }

  measure = (text, style) => {
    const key = style + text;
    if (!this.widths.has(key)) {
      this.pen.font = this.font(style);
      this.widths.set(key, this.pen.measureText(text).width);
    }
    return this.widths.get(key);
  };

  // ratio: the canvas's pixels to one of the page's.
  paint(scene, camera, labels, ratio) {
    const { canvas, pen } = this;
    const [width, height] = [camera.width, camera.height].map((side) =>
      Math.max(1, Math.round(side * ratio)),
    );
    if (this.image?.width !== width || this.image.height !== height) {
      Object.assign(canvas, { width, height });
      this.image = new ImageData(width, height);
    }
    new Uint32Array(this.image.data.buffer).fill(this.theme.ground);
    stampDots(this.image, ratio, scene);
    pen.putImageData(this.image, 0, 0);
    pen.setTransform(ratio, 0, 0, ratio, 0, 0);
    Object.assign(pen, {
      lineJoin: "round",
      textBaseline: "middle",
      textAlign: "center",
      strokeStyle: this.theme.ink,
    });
    const ringed = scene.ringed.filter((row) => scene.shown[row]);
    if (ringed.length <= MOST_RINGS) this.rings(scene, ringed, 1.5, 0.8, 0.75);
    if (scene.chosen !== null) this.links(scene);
    for (const label of labels) if (label.tied) this.tie(label, scene);
    for (const label of labels) this.label(label, scene);
  }

  rings({ shown, screenX, screenY, radii }, rows, gap, lineWidth, globalAlpha) {
    Object.assign(this.pen, { lineWidth, globalAlpha });
    for (const row of rows) {
      if (!shown[row]) continue;
      this.pen.beginPath();
      this.pen.arc(screenX[row], screenY[row], radii[row] + gap, 0, 2 * Math.PI);
      this.pen.stroke();
    }
    this.pen.globalAlpha = 1;
  }

  links(scene) {
    const { pen } = this;
    const { chosen, neighbours, screenX, screenY } = scene;
    neighbours.forEach((row, rank) => {
      Object.assign(pen, { lineWidth: 1.8 - rank / neighbours.length, globalAlpha: 0.6 });
      pen.beginPath();
      pen.moveTo(screenX[chosen], screenY[chosen]);
      pen.lineTo(screenX[row], screenY[row]);
      pen.stroke();
    });
    this.rings(scene, neighbours, 1, 1, 1);
    this.rings(scene, [chosen], 3, 2.5, 1);
  }

  // A thread from a label to its point, if they had to be set apart.
  tie({ left, top, width, height, row }, { screenX, screenY }) {
    const { pen } = this;
    Object.assign(pen, { lineWidth: 0.7, globalAlpha: 0.5 });
    pen.setLineDash([2, 2]);
    pen.beginPath();
    pen.moveTo(screenX[row], screenY[row]);
    pen.lineTo(clamp(screenX[row], left, left + width), clamp(screenY[row], top, top + height));
    pen.stroke();
    pen.setLineDash([]);
    pen.globalAlpha = 1;
  }

  label({ left, top, width, height, row, text, style, group, example }, scene) {
    const { pen, theme } = this;
    const middle = top + height / 2;
    pen.font = this.font(style);
    if (style !== "name") {
      Object.assign(pen, { strokeStyle: theme.paper, fillStyle: theme.ink, lineWidth: 3, globalAlpha: 0.85 });
      pen.strokeText(text, left + width / 2, middle + 1);
      pen.globalAlpha = scene.faint[row] ? 0.6 : 1;
      pen.fillText(text, left + width / 2, middle + 1);
      pen.globalAlpha = 1;
      return;
    }
    // Beside the colours of a scale, a cluster's own would mislead.
    const own = scene.naming === scene.colouring ? scene.naming.groups[group] : { colour: "#9097a3" };
    Object.assign(pen, { strokeStyle: own.colour, fillStyle: theme.paper, lineWidth: 1.5 });
    pen.beginPath();
    pen.roundRect(left + 1, top + 1, width - 2, height - 2, 5);
    pen.fill();
    pen.stroke();
    pen.fillStyle = theme.ink;
    const [named, start] = [this.measure(text, style), left + ("shape" in own ? 15 : 10)];
    pen.fillText(text, start + named / 2, middle + 1);
    if (example) {
      pen.font = this.font("word");
      pen.fillText(example, start + 4 + named + this.measure(example, "word") / 2, middle + 1);
    }
    if (!("shape" in own)) return;
    const shape = new Path2D();
    shape.addPath(new Path2D(shapeOf(own)), new DOMMatrix([4.2, 0, 0, 4.2, left + 8.5, middle]));
    pen.fillStyle = own.colour;
    pen.fill(shape);
  }
}
