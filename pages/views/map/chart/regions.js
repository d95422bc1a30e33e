// Where each group of words is at home, which is where its name belongs.

const GRID = 72;
const REACH = 4; // cells
const BELL = Array.from({ length: 2 * REACH + 1 }, (_, i) => Math.exp(-((i - REACH) ** 2) / 6));

// For each group, largest first: its members, and the rows of its region from the heart outwards. A
// word is as much at home as the density of its own group there, times the square of that group's share.
function findRegions(xs, ys, { groups, of }) {
  const side = GRID + 2 * REACH + 1;
  const cells = Array.from(
    xs,
    (x, row) => (Math.round(ys[row] * GRID) + REACH) * side + Math.round(x * GRID) + REACH,
  );
  const densityOf = (rows) => {
    const density = new Float32Array(side * side);
    for (const row of rows) {
      for (let down = -REACH; down <= REACH; down++) {
        for (let across = -REACH; across <= REACH; across++) {
          density[cells[row] + down * side + across] += BELL[down + REACH] * BELL[across + REACH];
        }
      }
    }
    return density;
  };
  const members = groups.map(() => []);
  for (const [row, group] of of.entries()) members[group].push(row);
  const all = densityOf(of.keys());
  const [home, heart] = [0, 0].map(() => new Float32Array(xs.length));
  const regions = members.map((rows, group) => {
    const ofGroup = densityOf(rows);
    for (const row of rows) home[row] = ofGroup[cells[row]] ** 3 / all[cells[row]] ** 2;
    const mean = (value) =>
      rows.reduce((sum, row) => sum + home[row] * value(row), 0) /
      rows.reduce((sum, row) => sum + home[row], 0);
    const [x, y] = [xs, ys].map((side) => mean((row) => side[row]));
    const apart = (row) => (xs[row] - x) ** 2 + (ys[row] - y) ** 2;
    const spread = mean(apart) + 1e-9;
    for (const row of rows) heart[row] = home[row] / (1 + (8 * apart(row)) / spread);
    const peak = rows.reduce((most, row) => Math.max(most, home[row]), 0);
    const settled = rows.filter((row) => home[row] >= Math.min(2, peak / 2)); // no strays in others' regions
    const dense = (row) => home[row] > peak / 3;
    return { group, members: rows, rows: settled.sort((a, b) => heart[b] - heart[a]), dense };
  });
  return regions.sort((a, b) => b.members.length - a.members.length);
}
