// Draws a scene on a canvas: dots, marks, lines to the neighbours, and labels.

const MOST_RINGS = 400; // more would hide the dots, which stand out from the faint ones anyway

class Painter {
  widths = new Map();

  constructor(canvas) {
    this.canvas = canvas;
    this.context = canvas.getContext("2d", { alpha: false });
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
      this.context.font = this.font(style);
      this.widths.set(key, this.context.measureText(text).width);
    }
    return this.widths.get(key);
  };

  // ratio: the canvas's pixels to one of the page's.
  paint(scene, camera, labels, ratio) {
    const { canvas, context } = this;
    const [width, height] = [camera.width, camera.height].map((side) =>
      Math.max(1, Math.round(side * ratio)),
    );
    if (this.image?.width !== width || this.image.height !== height) {
      Object.assign(canvas, { width, height });
      this.image = new ImageData(width, height);
    }
    new Uint32Array(this.image.data.buffer).fill(this.theme.ground);
    stampDots(this.image, ratio, scene);
    context.putImageData(this.image, 0, 0);
    context.setTransform(ratio, 0, 0, ratio, 0, 0);
    Object.assign(context, {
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
    Object.assign(this.context, { lineWidth, globalAlpha });
    for (const row of rows) {
      if (!shown[row]) continue;
      this.context.beginPath();
      this.context.arc(screenX[row], screenY[row], radii[row] + gap, 0, 2 * Math.PI);
      this.context.stroke();
    }
    this.context.globalAlpha = 1;
  }

  links(scene) {
    const { context } = this;
    const { chosen, neighbours, screenX, screenY } = scene;
    neighbours.forEach((row, rank) => {
      Object.assign(context, { lineWidth: 1.8 - rank / neighbours.length, globalAlpha: 0.6 });
      context.beginPath();
      context.moveTo(screenX[chosen], screenY[chosen]);
      context.lineTo(screenX[row], screenY[row]);
      context.stroke();
    });
    this.rings(scene, neighbours, 1, 1, 1);
    this.rings(scene, [chosen], 3, 2.5, 1);
  }

  // A thread from a label to its point, if they had to be set apart.
  tie({ left, top, width, height, row }, { screenX, screenY }) {
    const { context } = this;
    Object.assign(context, { lineWidth: 0.7, globalAlpha: 0.5 });
    context.setLineDash([2, 2]);
    context.beginPath();
    context.moveTo(screenX[row], screenY[row]);
    context.lineTo(clamp(screenX[row], left, left + width), clamp(screenY[row], top, top + height));
    context.stroke();
    context.setLineDash([]);
    context.globalAlpha = 1;
  }

  label({ left, top, width, height, row, text, style, group, example }, scene) {
    const { context, theme } = this;
    const middle = top + height / 2;
    context.font = this.font(style);
    if (style !== "name") {
      const look = { strokeStyle: theme.paper, fillStyle: theme.ink, lineWidth: 3, globalAlpha: 0.85 };
      Object.assign(context, look);
      context.strokeText(text, left + width / 2, middle + 1);
      context.globalAlpha = scene.faint[row] ? 0.6 : 1;
      context.fillText(text, left + width / 2, middle + 1);
      context.globalAlpha = 1;
      return;
    }
    // Beside the colours of a scale, a cluster's own would mislead.
    const look = scene.naming === scene.colouring ? scene.naming.groups[group] : { colour: "#9097a3" };
    Object.assign(context, { strokeStyle: look.colour, fillStyle: theme.paper, lineWidth: 1.5 });
    context.beginPath();
    context.roundRect(left + 1, top + 1, width - 2, height - 2, 5);
    context.fill();
    context.stroke();
    context.fillStyle = theme.ink;
    const [named, start] = [this.measure(text, style), left + ("number" in look ? 15 : 10)];
    context.fillText(text, start + named / 2, middle + 1);
    if (example) {
      context.font = this.font("word");
      context.fillText(example, start + 4 + named + this.measure(example, "word") / 2, middle + 1);
    }
    if (!("number" in look)) return;
    const shape = new Path2D();
    shape.addPath(new Path2D(shapeOf(look)), new DOMMatrix([4.2, 0, 0, 4.2, left + 8.5, middle]));
    context.fillStyle = look.colour;
    context.fill(shape);
  }
}
