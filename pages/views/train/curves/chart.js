// One measure: a line for each run, and their values at the cursor or else their latest.

const HEIGHT = 180;
const EDGE = { left: 46, right: 8, top: 16, bottom: 34 };
const LETTER = 5.5; // pixels
const MOST_VALUES = 6;
const GREY = "#808080";

function shape(name, attributes = {}, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.textContent = text;
  return element;
}

const label = (text, x, y, anchor = "middle", size = 11) =>
  shape("text", { x, y, "text-anchor": anchor, "font-size": size, fill: "currentColor" }, text);

const stroke = (run) => ({
  fill: "none",
  stroke: run.colour,
  "stroke-width": 2,
  "stroke-linejoin": "round",
  "stroke-dasharray": run.dashes.join(" ") || "none",
});

class Chart {
  constructor(template, measure) {
    this.figure = template.content.firstElementChild.cloneNode(true);
    this.figure.dataset.measure = this.measure = measure;
    this.figure.querySelector("button").onclick = () => this.save();
    this.unzoom = this.figure.querySelector(".posmi-unzoom");
    this.svg = this.figure.querySelector(".posmi-plot").appendChild(shape("svg", { role: "img" }));
  }

  // zoom: the lowest and highest x to show, if not all.
  draw(data, about, zoom, width) {
    this.figure.querySelector("summary").textContent = about.title;
    this.figure.querySelector("details p").textContent = about.help;
    this.unzoom.hidden = !zoom;
    const [left, right, top, bottom] = [EDGE.left, width - EDGE.right, EDGE.top, HEIGHT - EDGE.bottom];
    const shown = (x) => (x > 0 || !data.logarithmic) && (!zoom || (x >= zoom[0] && x <= zoom[1]));
    this.lines = data.runs.map((run) => ({
      run,
      points: (run.curves[this.measure] ?? []).flatMap((y, n) =>
        y !== null && shown(run.x[n]) ? [[run.x[n], y]] : [],
      ),
    }));
    const all = this.lines.flatMap((line) => line.points);
    const ends = data.runs.flatMap((run) => run.x.slice(-1));
    const xs = zoom ?? [...all.map(([x]) => x), ...ends, ...(data.logarithmic ? [] : [0])];
    const x = (this.x = scale(xs, left, right, data));
    const levels = Object.entries(about.levels).sort((a, b) => b[1] - a[1]);
    const ys = [...all, ...levels].map(([, y]) => y).concat(about.whole ? [0] : []);
    const headroom = levels.length ? 8 : 0; // for the highest level's name
    const y = (this.y = scale(ys, bottom, top + headroom, { ...about, margin: 0.06 }));
    const across = (at, look) => shape("path", { d: `M${left} ${at}H${right}`, stroke: GREY, ...look });
    const parts = [label(data.axis, (left + right) / 2, HEIGHT - 3)];

    data.stages.forEach(([name, start, end], number) => {
      const [from, to] = [Math.max(left, x.pixel(start)), Math.min(right, x.pixel(end))];
      const band = { x: from, y: top, width: to - from, height: bottom - top, fill: GREY };
      if (number % 2 && to > from) parts.push(shape("rect", { ...band, opacity: 0.11 }));
      if (to - from > LETTER * name.length) parts.push(label(name, (from + to) / 2, top - 5, "middle", 10));
    });
    for (const tick of all.length ? y.ticks(5) : []) {
      parts.push(across(y.pixel(tick), { opacity: 0.2 }));
      parts.push(label(formatted(tick), left - 6, y.pixel(tick) + 4, "end"));
    }
    for (const tick of all.length ? x.ticks(Math.max(2, Math.floor((right - left) / 48))) : []) {
      const at = x.pixel(tick);
      parts.push(shape("path", { d: `M${at} ${bottom}v4`, stroke: GREY }));
      parts.push(label(formatted(tick), Math.min(at, width - 15), bottom + 16));
    }
    const unit = label(about.unit, -(top + bottom) / 2, 10);
    unit.setAttribute("transform", "rotate(-90)");
    parts.push(unit, across(bottom, { opacity: 0.5 }));

    let above = -Infinity; // a level that is close below another has its name only under the mouse
    for (const [name, level] of levels) {
      const at = y.pixel(level);
      parts.push(across(at, { "stroke-dasharray": "2 3" }));
      parts.at(-1).append(shape("title", {}, name));
      if (at > above + 11) parts.push(label(name, left + 3, at - 3, "start", 10));
      above = at;
    }
    for (const { run, points } of this.lines.filter((line) => line.points.length)) {
      const pixels = points.map(([a, b]) => [x.pixel(a).toFixed(1), y.pixel(b).toFixed(1)]);
      parts.push(shape("polyline", { class: "trace", points: pixels.join(" "), ...stroke(run) }));
      const dotted = pixels.length < (run.dashes.length ? 8 : 70) ? pixels : pixels.slice(-1);
      const dots = { d: dotted.map((pixel) => `M${pixel}h0`).join(""), "stroke-linecap": "round" };
      parts.push(shape("path", { ...dots, stroke: run.colour, "stroke-width": 4 }));
    }
    if (!all.length) parts.push(label("no points here yet", (left + right) / 2, (top + bottom) / 2));
    this.svg.setAttribute("viewBox", `0 0 ${width} ${HEIGHT}`);
    this.svg.ariaLabel = `${about.title} against ${data.axis.toLowerCase()}`;
    this.svg.replaceChildren(...parts, (this.marks = shape("g")));
  }

  // at: the cursor's x, or null. span: the two x between which the mouse is being dragged.
  point(at, span) {
    const [marks, values] = [[], []];
    const area = { y: EDGE.top, height: HEIGHT - EDGE.top - EDGE.bottom, fill: "currentColor" };
    const [from, to] = (span ?? [at, at]).map((x) => Math.max(EDGE.left, this.x.pixel(x)));
    if (at !== null && (span || this.x.pixel(at) >= EDGE.left))
      marks.push(shape("rect", { ...area, x: from, width: to - from + 1, opacity: span ? 0.15 : 0.5 }));
    for (const { run, points } of this.lines) {
      const found = points.findLast(([x]) => at === null || x <= at);
      if (!found) continue;
      const centre = { cx: this.x.pixel(found[0]), cy: this.y.pixel(found[1]) };
      if (at !== null) marks.push(shape("circle", { ...centre, r: 4, fill: run.colour }));
      const value = Object.assign(document.createElement("span"), { title: run.name });
      value.append(shape("svg", { width: 20, height: 8 }), formatted(found[1], 3));
      value.firstChild.append(shape("path", { d: "M0 4H17", ...stroke(run) }));
      values.push(value);
    }
    this.marks.replaceChildren(...marks);
    this.figure.querySelector("output").replaceChildren(...values.slice(0, MOST_VALUES));
  }

  // As a file, with the title and the legend that the page has elsewhere.
  save() {
    const copy = this.svg.cloneNode(true);
    const runs = this.lines.filter((line) => line.points.length).map((line) => line.run);
    copy.lastChild.replaceWith(label(this.figure.querySelector("summary").textContent, 0, -6, "start", 13));
    runs.forEach((run, number) => {
      const y = HEIGHT + 16 * (number + 1);
      copy.append(shape("path", { d: `M0 ${y - 4}h28`, ...stroke(run) }), label(run.name, 34, y, "start"));
    });
    const width = this.svg.viewBox.baseVal.width;
    copy.setAttribute("viewBox", `0 -22 ${width} ${HEIGHT + 28 + 16 * runs.length}`);
    copy.setAttribute("font-family", "sans-serif");
    const href = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`;
    Object.assign(document.createElement("a"), { href, download: `posmi-${this.measure}.svg` }).click();
  }
}
