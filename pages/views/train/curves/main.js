// The charts together. They share a cursor and a zoom, which outlast each refresh.

const LEAST_DRAG = 8; // pixels

class Curves {
  constructor(root) {
    Object.assign(this, { root, charts: new Map(), cursor: null, zoom: null, drag: null });
    this.grid = root.querySelector(".posmi-charts");
    this.resizing = new ResizeObserver(() => this.grid.clientWidth !== this.width && this.draw());
    this.grid.onkeydown = (event) => event.target === this.grid && this.pressed(event);
    this.grid.onblur = () => this.point(null);
  }

  replayed = ({ detail: { run, step } }) => {
    const line = this.data.runs.find((other) => other.id === run);
    this.point(line?.x[line.steps.indexOf(step)] ?? null);
  };

  load(data) {
    if (data.axis !== this.data?.axis || data.logarithmic !== this.data?.logarithmic)
      this.zoom = this.cursor = null;
    this.data = data;
    const measures = Object.keys(data.measures);
    if (measures.join() !== [...this.charts.keys()].join()) {
      this.charts = new Map(measures.map((name) => [name, this.charts.get(name) ?? this.chart(name)]));
      this.grid.replaceChildren(...[...this.charts.values()].map((chart) => chart.figure));
    }
    this.draw();
    this.resizing.observe(this.grid);
    window.addEventListener("posmi-replayed", this.replayed);
  }

  close() {
    this.resizing.disconnect();
    window.removeEventListener("posmi-replayed", this.replayed);
  }

  chart(measure) {
    const chart = new Chart(this.root.querySelector("template"), measure);
    const { svg } = chart;
    const place = (event) => chart.x.value(event.clientX - svg.getBoundingClientRect().left);
    svg.onpointerdown = (event) => {
      if (event.pointerType !== "mouse" || event.button) return;
      this.drag = { from: place(event), pixel: event.clientX };
      svg.setPointerCapture(event.pointerId);
    };
    svg.onpointermove = (event) => {
      const far = this.drag && Math.abs(event.clientX - this.drag.pixel) > LEAST_DRAG;
      if (this.drag) this.drag.span = far ? [this.drag.from, place(event)].sort((a, b) => a - b) : null;
      this.point(place(event));
    };
    svg.onlostpointercapture = () => {
      const span = this.drag?.span;
      this.drag = null;
      if (span) this.show(span);
    };
    svg.onpointerleave = (event) => event.pointerType === "mouse" && this.point(null);
    svg.ondblclick = chart.unzoom.onclick = () => this.show(null);
    return chart;
  }

  pressed(event) {
    const places = [...new Set(this.data.runs.flatMap((run) => run.x))].sort((a, b) => a - b);
    const now = this.cursor ?? places.at(-1);
    const moves = {
      ArrowLeft: places.findLast((x) => x < now) ?? now,
      ArrowRight: places.find((x) => x > now) ?? now,
      Home: places[0],
      End: places.at(-1),
    };
    if (!(event.key in moves)) return;
    event.preventDefault();
    this.point(moves[event.key] ?? null);
  }

  show(zoom) {
    this.zoom = zoom;
    this.cursor = null; // on the new scale, its x is no longer the one under the mouse
    this.draw();
  }

  draw() {
    this.width = this.grid.clientWidth;
    const width = this.grid.firstElementChild?.clientWidth || 300;
    for (const [name, chart] of this.charts) chart.draw(this.data, this.data.measures[name], this.zoom, width);
    this.point(this.cursor);
  }

  point(at) {
    this.cursor = at;
    for (const chart of this.charts.values()) chart.point(at, this.drag?.span);
  }
}

export default function ({ parentElement, data }) {
  const root = parentElement.querySelector(".posmi-curves");
  root.curves ??= new Curves(root);
  root.curves.load(data);
  return () => root.curves.close();
}
