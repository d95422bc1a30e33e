// Chooses the names and words to spell out, in order of importance, so that none covers another.

const CELL = 4; // pixels
const LONGEST = 24; // characters
const SMALL = 30; // words, whose region a name would cover
const NEARBY = 70; // pixels
const NAME_AGAIN = 300; // pixels, after which a group's region is named again
const ROOMY = 6000; // square pixels to a name
const STYLES = {
  name: { font: "700 12.5px", height: 18, padding: 20, air: 0 },
  chosen: { font: "700 15px", height: 19, padding: 2, air: 0 },
  near: { font: "600 13px", height: 15, padding: 2, air: 0 },
  word: { font: "400 12.5px", height: 15, padding: 2, air: 7 },
};
const GRAPHEMES = new Intl.Segmenter();

function shortened(text) {
  if (text.length <= LONGEST) return text;
  const parts = Array.from(GRAPHEMES.segment(text.slice(0, 20 * LONGEST)), (part) => part.segment);
  return parts.length <= LONGEST ? text : `${parts.slice(0, LONGEST - 1).join("")}…`;
}

// The cells of the screen that are taken.
class Room {
  constructor(width, height) {
    Object.assign(this, { width, height, columns: Math.floor(width / CELL) + 1 });
    this.taken = new Uint8Array(this.columns * (Math.floor(height / CELL) + 1));
  }

  // Whether a box lies on the screen, with nothing within `air` of it.
  has({ left, top, width, height }, air = 0) {
    if (left < 0 || top < 0 || left + width > this.width || top + height > this.height) return false;
    const [first, last] = cellsOf(left - air, left + width + air, this.width);
    const [upper, lower] = cellsOf(top - air, top + height + air, this.height);
    for (let row = upper; row <= lower; row++) {
      for (let cell = first; cell <= last; cell++) if (this.taken[row * this.columns + cell]) return false;
    }
    return true;
  }

  take({ left, top, width, height }) {
    const [first, last] = cellsOf(left, left + width, this.width);
    const [upper, lower] = cellsOf(top, top + height, this.height);
    for (let row = upper; row <= lower; row++)
      this.taken.fill(1, row * this.columns + first, row * this.columns + last + 1);
  }
}

function cellsOf(start, end, most) {
  return [Math.floor(Math.max(start, 0) / CELL), Math.floor(Math.min(end, most) / CELL)];
}

// Where to try a label: directions from its point, and how many pixels away.
const AROUND = [
  [0, -1],
  [1, 0],
  [-1, 0],
  [0, 1],
  [1, -1],
  [-1, -1],
  [1, 1],
  [-1, 1],
];
const away = (...gaps) => gaps.flatMap((gap) => AROUND.map((side) => [...side, gap]));
const [UPON, ABOVE, BESIDE, APART] = [[[0, 0, 0]], [[0, -1, 0]], away(3), away(3, 14, 26, 40)];

class Labeller {
  labels = [];
  spelled = new Set();

  // measure: gives the width of a text in a style.
  constructor(scene, camera, measure) {
    Object.assign(this, { scene, camera, measure, room: new Room(camera.width, camera.height) });
  }

  place(row, text, style, places, group) {
    const { screenX, screenY, radii } = this.scene;
    const { height, padding, air } = STYLES[style];
    const width = this.measure(text, style) + padding;
    for (const [across, down, gap] of places) {
      const left = screenX[row] - width / 2 + across * (width / 2 + radii[row] + gap + 1);
      const top = screenY[row] - height / 2 + down * (height / 2 + radii[row] + gap);
      const label = { left, top, width, height, row, text, style, group, tied: gap > 3 };
      if (!this.room.has(label, air)) continue;
      this.room.take(label);
      this.labels.push(label);
      return true;
    }
    return false;
  }

  spell(row, style, places) {
    if (!this.scene.shown[row] || this.spelled.has(row)) return;
    if (this.place(row, shortened(this.scene.words[row]), style, places)) this.spelled.add(row);
  }

  chosenAndNeighbours() {
    const { chosen, neighbours, screenX, screenY, shown } = this.scene;
    const rows = chosen === null ? [] : [chosen, ...neighbours];
    for (const row of rows.filter((one) => shown[one])) {
      this.room.take({ left: screenX[row] - 3, top: screenY[row] - 3, width: 6, height: 6 });
    }
    for (const [rank, row] of rows.entries()) this.spell(row, rank ? "near" : "chosen", APART);
  }

  // Every region in view once, upon it or beside a small one. Then the outlying parts of each.
  names() {
    const { regions, naming, shown } = this.scene;
    const named = regions.map(({ group, members, rows, dense }) => {
      const small = members.length < SMALL;
      const name = (row, places) =>
        this.place(row, shortened(naming.groups[group].name), "name", places, group);
      const visible = rows.filter((row) => shown[row]);
      const first =
        (small ? undefined : visible.find((row) => name(row, UPON))) ??
        visible.slice(0, SMALL).find((row) => name(row, BESIDE)) ??
        visible.slice(0, 3).find((row) => name(row, APART));
      return { name, rest: small ? [] : visible.filter(dense), at: first === undefined ? [] : [first] };
    });
    for (const { name, rest, at } of named) {
      for (const row of rest) {
        const far = at.every((old) => this.scene.apart(row, old) > NAME_AGAIN);
        if (far && name(row, UPON)) at.push(row);
      }
    }
  }

  // A bare number says little, so where there is room its commonest word nearby follows it.
  examples() {
    const { regions, words } = this.scene;
    if (this.labels.length * ROOMY > this.camera.width * this.camera.height) return;
    for (const label of this.labels) {
      if (label.style !== "name" || !/^\d+$/.test(label.text)) continue;
      const { members } = regions.find(({ group }) => group === label.group);
      const example = shortened(words[members.find((row) => this.scene.apart(row, label.row) < NEARBY)]);
      const width = this.measure(example, "word") + 5;
      const sides = [label.left + label.width + CELL, label.left - width];
      const left = sides.find((at) => this.room.has({ ...label, left: at, width: width - CELL }));
      if (left === undefined) continue;
      Object.assign(label, { example, left: Math.min(left, label.left), width: label.width + width });
      this.room.take(label);
    }
  }

  // The commonest first. From afar, only those that are picked out.
  words() {
    const { visible, faint, screenX, screenY, radii } = this.scene;
    const { height, air } = STYLES.word;
    for (const pass of this.camera.zoom < 2 ? [0] : [0, 1]) {
      for (const row of visible) {
        const smallest = {
          left: screenX[row] - 2,
          top: screenY[row] - radii[row] - height,
          width: 4,
          height,
        };
        if (faint[row] === pass && this.room.has(smallest, air)) this.spell(row, "word", ABOVE); // which spares measuring most
      }
    }
  }
}

// covered: the box that the tools lie on.
function placeLabels(scene, camera, measure, covered) {
  const labeller = new Labeller(scene, camera, measure);
  labeller.room.take(covered);
  labeller.chosenAndNeighbours();
  labeller.names();
  labeller.examples();
  if (scene.spelling) labeller.words();
  return labeller.labels;
}
