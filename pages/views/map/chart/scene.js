// The words that Python sent, what is picked out among them, and where each lies on the screen.
// Words are known by their rows here, commonest first, and to Python by their ids.

class Scene {
  hidden = new Set(); // groups, which the legend hides
  spotlit = null; // the group whose entry in the legend is pointed at
  spelling = true;

  load(data) {
    const colouring = data.colourings[data.colour];
    const names = (one) => one && [one.title, ...one.groups.map((group) => group.name)].join("\n");
    if (names(colouring) !== names(this.colouring)) this.hidden.clear();
    const rowOf = new Map(data.ids.map((id, row) => [id, row]));
    const rows = (ids) => ids.map((id) => rowOf.get(id)).filter((row) => row !== undefined);
    const size = data.ids.length;
    Object.assign(this, {
      data,
      colouring,
      rowOf,
      words: data.words,
      xs: Float32Array.from(data.x, (x) => x / data.side),
      ys: Float32Array.from(data.y, (y) => 1 - y / data.side),
      naming: colouring.ordered ? data.colourings.cluster : colouring,
      chosen: rowOf.get(data.chosen) ?? null,
      neighbours: rows(data.neighbours),
      lassoed: rows(data.lassoed),
      found: rows(data.found),
      disputed: data.disputed && rows(data.disputed),
      screenX: new Float32Array(size),
      screenY: new Float32Array(size),
      radii: new Float32Array(size),
      shown: new Uint8Array(size),
    });
    const most = Math.log(Math.max(2, data.counts[0]));
    this.weights = Float32Array.from(data.counts, (count) => (Math.log(count) / most) ** 2);
    const regionsOf = `${data.layout} ${data.x} ${this.naming.of}`; // which a click leaves as they are
    if (regionsOf !== this.regionsOf) this.regions = findRegions(this.xs, this.ys, this.naming);
    this.regionsOf = regionsOf;
    this.pickOut();
  }

  // Which words are faint, and which have rings.
  pickOut() {
    const picked = this.lassoed.length ? this.lassoed : this.found.length > 1 ? this.found : this.disputed;
    this.faint = new Uint8Array(this.words.length).fill(picked ? 1 : 0);
    for (const row of [...(picked ?? []), ...this.neighbours, this.chosen]) this.faint[row] = 0;
    if (this.spotlit !== null)
      this.faint = Uint8Array.from(this.colouring.of, (group) => group !== this.spotlit);
    this.ringed = (this.disputed ?? this.found).filter((row) => !this.faint[row]);
  }

  project(camera) {
    const { xs, ys, screenX, screenY, radii, shown, hidden, weights, chosen } = this;
    const [[left, top], [across, down], groups] = [camera.toScreen(0, 0), camera.scale, this.colouring.of];
    const roomy = clamp(0.26 * Math.sqrt((across * down) / xs.length), 1.5, 4.5);
    this.visible = [];
    for (let row = 0; row < xs.length; row++) {
      screenX[row] = left + xs[row] * across;
      screenY[row] = top + ys[row] * down;
      radii[row] = roomy + 4 * weights[row];
      shown[row] = camera.shows(screenX[row], screenY[row]) && (row === chosen || !hidden.has(groups[row]));
      if (shown[row]) this.visible.push(row);
    }
  }

  // In pixels.
  apart(row, other) {
    return Math.hypot(this.screenX[row] - this.screenX[other], this.screenY[row] - this.screenY[other]);
  }

  nearest(x, y, reach) {
    const distance = (row) =>
      Math.hypot(this.screenX[row] - x, this.screenY[row] - y) - this.radii[row] + 3 * this.faint[row];
    return least(this.visible, distance, reach);
  }

  // The rows inside a polygon: those from which a ray crosses its outline an odd number of times.
  inside(corners) {
    return this.visible.filter((row) => {
      const [x, y] = [this.screenX[row], this.screenY[row]];
      let [odd, [lastX, lastY]] = [false, corners.at(-1)];
      for (const [nextX, nextY] of corners) {
        if (nextY > y !== lastY > y && x < nextX + ((lastX - nextX) * (y - nextY)) / (lastY - nextY))
          odd = !odd;
        [lastX, lastY] = [nextX, nextY];
      }
      return odd;
    });
  }

  // Lines about a word: its count, and its group under each colouring.
  facts(row) {
    const groups = Object.values(this.data.colourings).filter((one) => one !== this.data.colourings.count);
    return [
      `Count: ${this.data.counts[row].toLocaleString("en")}`,
      ...groups.map(({ title, groups, of }) => `${title}: ${groups[of[row]].name}`),
    ];
  }
}

// The item of the lowest cost under a limit, or null.
function least(items, cost, limit = Infinity) {
  let best = null;
  for (const item of items) {
    const value = cost(item);
    if (value < limit) [best, limit] = [item, value];
  }
  return best;
}
