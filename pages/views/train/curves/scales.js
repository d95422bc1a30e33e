// From values to pixels, and round values for the ticks.

const formatted = (value, digits = 4) =>
  value.toLocaleString("en", {
    maximumSignificantDigits: Math.abs(value) >= 1000 && Math.abs(value) < 1e5 ? 5 : digits,
    notation: Math.abs(value) >= 1e5 ? "compact" : "standard",
  });

function evenTicks(low, high, most, whole) {
  const rough = (high - low) / most;
  const power = 10 ** Math.floor(Math.log10(rough));
  const gap = Math.max(whole ? 1 : 0, [1, 2, 5, 10].find((n) => n * power >= rough) * power);
  const first = Math.ceil(low / gap);
  const count = Math.min(most + 1, Math.floor(high / gap) - first + 1);
  return Array.from({ length: count }, (_, n) => (first + n) * gap + 0); // + 0 mends a −0
}

function logTicks(low, high, most) {
  const first = Math.floor(Math.log10(low));
  const powers = Array.from({ length: Math.log10(high) - first + 1 }, (_, n) => 10 ** (first + n));
  const within = (ticks) => ticks.filter((tick) => tick >= low && tick <= high);
  const fine = within(powers.flatMap((power) => [power, 2 * power, 5 * power]));
  if (fine.length < 2) return evenTicks(low, high, most);
  const coarse = within(powers);
  const stride = Math.ceil(coarse.length / most);
  return fine.length <= most ? fine : coarse.filter((_, n) => n % stride === 0);
}

// It spans the values and a margin, as a share of their range, between two pixels.
function scale(values, from, to, { logarithmic = false, whole = false, margin = 0 }) {
  const [there, back] = logarithmic ? [Math.log10, (at) => 10 ** at] : [Number, Number];
  const places = values.map(there).filter(Number.isFinite);
  let low = places.reduce((a, b) => Math.min(a, b), places[0] ?? 0);
  let high = places.reduce((a, b) => Math.max(a, b), places[0] ?? 1);
  const flat = high - low <= 1e-9 * Math.abs(high);
  const spare = flat ? (whole ? 1 : Math.abs(high) / 20 || 0.5) : margin * (high - low);
  [low, high] = [low - spare, high + spare];
  return {
    pixel: (value) => from + ((there(value) - low) / (high - low)) * (to - from),
    value: (pixel) => back(low + ((pixel - from) / (to - from)) * (high - low)),
    ticks: (most) =>
      logarithmic ? logTicks(back(low), back(high), most) : evenTicks(low, high, most, whole),
  };
}
