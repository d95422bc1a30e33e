// The map as a Streamlit component. It outlives each drawing of the page, and so does its view.

const CLOSEST_FOUND = 8; // the zoom at which a word that was searched for is shown

class WordMap {
  camera = new Camera();
  scene = new Scene();
  labels = [];
  pointed = null;
  lassoing = false;

  commands = {
    in: () => this.zoom(1.6),
    out: () => this.zoom(1 / 1.6),
    whole: () => this.zoom(0),
    lasso: () => this.setLassoing(!this.lassoing),
    words: (button) => {
      button.ariaPressed = this.scene.spelling = !this.scene.spelling;
      this.redraw();
    },
    all: () => this.select(this.scene.visible),
    clear: () => this.select([]),
    save: () => this.save(),
  };

  constructor(root) {
    this.root = root;
    this.part = (name) => root.querySelector(`.posmi-map-${name}`);
    this.canvas = root.querySelector("canvas");
    this.painter = new Painter(this.canvas);
    followPointers(this);
    followKeys(this);
    for (const button of root.querySelectorAll("[data-command]")) {
      button.onclick = () => this.commands[button.dataset.command](button);
    }
    this.observer = new ResizeObserver(() => this.redraw());
    this.observer.observe(this.canvas);
    document.addEventListener("click", this.followLink);
    document.fonts.ready.then(() => {
      this.painter.widths.clear();
      this.redraw();
    });
  }

  // Streamlit also asks for this when one drawing overtakes another.
  close() {
    if (this.root.isConnected) return;
    this.observer.disconnect();
    document.removeEventListener("click", this.followLink);
  }

  load(data, send, sendHidden) {
    const { scene, camera } = this;
    const old = scene.data;
    Object.assign(this, { send, sendHidden });
    this.hiddenSent ??= data.hidden;
    this.painter.readTheme(this.root);
    scene.load(data);
    this.point(old?.layout === data.layout ? (scene.rowOf.get(old.ids[this.pointed]) ?? null) : null);
    if (old?.layout !== data.layout) camera.reset();
    if (data.query && (old?.query !== data.query || old.layout !== data.layout)) this.frame(scene.found);
    fillLegend(this.part("legend"), scene, () => this.legendChanged());
    this.canvas.ariaLabel = `Map of ${data.ids.length.toLocaleString("en")} words`;
    this.draw();
    if (this.following === data.chosen) this.bringIntoView(scene.chosen);
    Object.assign(this.root.dataset, { drawn: data.ids.length, layout: data.layout });
  }

  redraw() {
    this.frameAsked ??= requestAnimationFrame(() => this.draw());
  }

  draw(ratio = devicePixelRatio) {
    const { scene, camera, canvas, painter } = this;
    cancelAnimationFrame(this.frameAsked);
    this.frameAsked = null;
    if (!canvas.isConnected) return;
    Object.assign(camera, { width: canvas.clientWidth, height: canvas.clientHeight });
    const { offsetLeft: left, offsetTop: top, offsetWidth: width, offsetHeight: height } = this.part("tools");
    scene.project(camera);
    this.labels = placeLabels(scene, camera, painter.measure, { left, top, width, height });
    painter.paint(scene, camera, this.labels, ratio);
    this.point(this.pointed);
  }

  zoom(factor) {
    const row = this.pointed ?? this.scene.chosen;
    const centre = this.scene.shown[row] ? [this.scene.screenX[row], this.scene.screenY[row]] : [];
    this.camera.zoomBy(factor, ...centre);
    this.redraw();
  }

  frame(rows) {
    const { xs, ys } = this.scene;
    if (rows.length)
      this.camera.frame(
        rows.map((row) => xs[row]),
        rows.map((row) => ys[row]),
        CLOSEST_FOUND,
      );
  }

  bringIntoView(row) {
    const { scene, camera } = this;
    this.following = undefined;
    if (row === null || camera.shows(scene.screenX[row], scene.screenY[row], 20)) return;
    Object.assign(camera, { x: scene.xs[row], y: scene.ys[row] });
    this.redraw();
  }

  labelAt(x, y) {
    return this.labels.find(
      ({ left, top, width, height }) => x >= left && x <= left + width && y >= top && y <= top + height,
    );
  }

  wordAt(x, y) {
    const label = this.labelAt(x, y);
    this.canvas.classList.toggle("posmi-map-on-name", label?.style === "name");
    if (label) return label.style === "name" ? null : label.row;
    return this.scene.nearest(x, y, 8);
  }

  // Ring a word and say what it is, or with null stop. aloud: to a screen reader too.
  point(row, aloud = false) {
    const { scene, camera } = this;
    const [ring, tip] = [this.part("ring"), this.part("tip")];
    this.pointed = row;
    ring.hidden = tip.hidden = row === null || !scene.shown[row];
    if (ring.hidden) return;
    tip.hidden = row === scene.chosen; // or it would cover the neighbours
    const [x, y] = [scene.screenX[row], scene.screenY[row]];
    const lines = [element("b", {}, element("bdi", {}, scene.words[row].slice(0, 200))), ...scene.facts(row)];
    tip.replaceChildren(...lines.map((line) => element("div", {}, line)));
    ring.style.translate = `${x}px ${y}px`;
    const left = x + 14 + tip.offsetWidth < camera.width ? x + 14 : Math.max(0, x - 14 - tip.offsetWidth);
    tip.style.translate = `${left}px ${Math.min(y + 10, camera.height - tip.offsetHeight)}px`;
    if (aloud) this.part("said").textContent = [scene.words[row], ...scene.facts(row)].join(". ");
  }

  outline(corners) {
    this.part("lasso").firstElementChild.setAttribute("points", corners?.join(" ") ?? "");
  }

  setLassoing(on) {
    this.root.querySelector("[data-command=lasso]").ariaPressed = this.lassoing = on;
    this.canvas.classList.toggle("posmi-map-lassoing", on);
  }

  // A word is chosen, a name selects its group's words, and empty space clears both.
  click(x, y) {
    const { naming, colouring, hidden } = this.scene;
    const [label, row] = [this.labelAt(x, y), this.wordAt(x, y)];
    const belongs = (word) => naming.of[word] === label.group && !hidden.has(colouring.of[word]);
    if (label?.style === "name") this.select([...naming.of.keys()].filter(belongs));
    else if (row !== null) this.choose(row);
    else this.select([]);
  }

  choose(row) {
    Object.assign(this.scene, {
      chosen: row,
      neighbours: row === this.scene.chosen ? this.scene.neighbours : [],
    });
    this.report({ word: this.scene.data.ids[row] });
  }

  select(rows) {
    Object.assign(this.scene, { lassoed: rows, chosen: null, neighbours: [] });
    this.setLassoing(false);
    this.report({ lassoed: rows.map((row) => this.scene.data.ids[row]) });
  }

  report(choice) {
    this.scene.pickOut();
    this.redraw();
    this.send(choice);
  }

  // Python leaves what the legend hides out of the list beside the map, so none is tagged unseen.
  legendChanged() {
    const { hidden, colouring, data } = this.scene;
    const groups = [...hidden].sort().map((place) => colouring.groups[place].number);
    const now = { colour: groups.length ? data.colour : null, groups };
    if (JSON.stringify(now) !== JSON.stringify(this.hiddenSent)) this.sendHidden((this.hiddenSent = now));
    this.redraw();
  }

  // The words listed beside the map.
  followLink = (click) => {
    const link = click.target.closest?.("[data-map-word]");
    if (!link || click.detail > 1) return;
    if (!click.detail) this.canvas.focus(); // pressed by a key, and about to be replaced
    this.following = Number(link.dataset.mapWord);
    this.send(this.following < 0 ? { word: null } : { word: this.following });
  };

  save() {
    this.draw(3);
    element("a", { download: "posmi-map.png", href: this.canvas.toDataURL() }).click();
    this.draw();
  }
}

export default function ({ parentElement, data, setTriggerValue, setStateValue }) {
  const root = parentElement.querySelector(".posmi-map");
  root.map ??= new WordMap(root);
  root.map.load(
    data,
    (choice) => setTriggerValue("picked", choice),
    (hidden) => setStateValue("hidden", hidden),
  );
  return () => root.map.close();
}
