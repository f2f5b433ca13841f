
const scale = (low, high, from, to) => (value) => from + ((value - low) / (high - low || 1)) * (to - from);
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** Round values between the ends. On a logarithmic axis the ends are exponents of ten. */
function ticks(low, high, isLog, most) {
  const steps = isLog ? [1, 2, 3] : [0.5, 1, 2, 5, 10, 20];
  const step = steps.find((each) => (high - low) / each <= most) ?? steps.at(-1);
  const found = [];
  for (let tick = Math.ceil(low / step) * step; tick <= high; tick += step) {
    found.push([tick, compact.format(isLog ? 10 ** tick : tick + 0)]);
  }
  return found;
}

/** A frame with ticks and labels. An axis is `{ range, isLog, label }`. */
function frame(width, height, across, up) {
  const isNarrow = width < 200;
  const [left, top, bottom] = [isNarrow ? 24 : 44, isNarrow ? 18 : 8, height - 32];
  const x = scale(...across.range, left, width - 6);
  const y = scale(...up.range, bottom, top);
  const most = isNarrow ? 3 : 5;
  const label = (attributes, text) => svg("text", { "text-anchor": "middle", ...attributes }, text);
  const node = svg("svg", { width, height, role: "img", "aria-label": `${across.label} / ${up.label}` },
    svg("path", { class: "rule", d: `M${left} ${top}V${bottom}H${width - 6}` }),
    ticks(...across.range, across.isLog, most).map(([at, text]) => label({ x: x(at), y: bottom + 13 }, text)),
    ticks(...up.range, up.isLog, most).map(([at, text]) =>
      label({ x: left - 3, y: y(at) + 4, "text-anchor": "end" }, text)),
    label({ x: (left + width) / 2, y: height - 5 }, across.label),
    label(isNarrow ? { y: 11, "text-anchor": "start" } : { transform: `translate(12 ${bottom / 2}) rotate(-90)` }, up.label));
  return { node, x, y };
}

const dot = (x, y, radius) =>
  `M${(x - radius).toFixed(1)} ${y.toFixed(1)}a${radius} ${radius} 0 1 0 0 -.01z`;

function scatterMatrix({ ranges, grids, listed }, side) {
  const height = Math.max(side, 140);
  const axes = ["count", "cohesion", "freedom"].map((name, index) => (
    { range: ranges[index], isLog: index === 0, label: say(name) }));
  const bins = grids[0].length;
  const largest = Math.log1p(Math.max(...grids.flat(2)));
  const edge = (axis, bin) => scale(0, bins, ...ranges[axis])(bin);
  const cell = (layer, a, b, i, j) => (a < b ? layer[a + b - 1][i][j] : layer[a + b - 1][j][i]);
  const everyBin = [...Array(bins).keys()];
  const layers = [[grids, "plain"], [listed, "listed"]];

  function histogram(axis) {
    const totals = (layer) => everyBin.map((i) => everyBin.reduce((sum, j) => sum + cell(layer, axis, (axis + 1) % 3, i, j), 0));
    const top = Math.log10(Math.max(...totals(grids), 10));
    const { node, x, y } = frame(side, height, axes[axis], { range: [-0.2, top], isLog: true, label: say("candidates_axis") });
    for (const [layer, kind] of layers) {
      const bars = totals(layer).map((total, bin) => total
        ? `M${x(edge(axis, bin))} ${y(-0.2)}V${y(Math.log10(total))}H${x(edge(axis, bin + 1))}V${y(-0.2)}z` : "");
      node.append(svg("path", { class: kind, d: bars.join("") }));
    }
    return node;
  }

  function scatter(a, b) {
    const { node, x, y } = frame(side, height, axes[a], axes[b]);
    const widest = (side - 30) / bins / 1.7;
    const byQuarter = ["", "", "", "", ""];
    for (const i of everyBin) {
      for (const j of everyBin.filter((bin) => cell(grids, a, b, i, bin))) {
        const count = cell(grids, a, b, i, j);
        const radius = (widest * (0.3 + (0.7 * Math.log1p(count)) / largest)).toFixed(2);
        const quarter = Math.round(4 * Math.min(1, cell(listed, a, b, i, j) / count));
        byQuarter[quarter] += dot(x(edge(a, i + 0.5)), y(edge(b, j + 0.5)), radius);
      }
    }
    node.append(...byQuarter.map((d, quarter) =>
      svg("path", { d, style: `fill:color-mix(in srgb, var(--accent) ${25 * quarter}%, var(--dot))` })));
    return node;
  }

  return [0, 1, 2].flatMap((b) => [0, 1, 2].map((a) => (a === b ? histogram(a) : scatter(a, b))));
}

function curve(counts, names, width, height) {
  const [top, left, bottom] = [Math.max(...counts, 1), 30, height - 18];
  const x = scale(0, counts.length, left, width);
  const y = scale(0, top, bottom, 8);
  const barWidth = Math.max(1, (x(1) - x(0)) * 0.8);
  const marks = width < 500 ? [0, 1] : [0, 0.25, 0.5, 0.75, 1];
  return svg("svg", { width, height, role: "img", "aria-label": say("curve") },
    svg("path", { class: "rule", d: `M${left} 8H${width}M${left} ${bottom}H${width}` }),
    [0, top].map((value) => svg("text", { x: left - 4, y: y(value) + 4, "text-anchor": "end" }, compact.format(value))),
    counts.map((count, at) => count > 0 && svg("rect",
      { class: "listed", x: x(at), y: y(count), width: barWidth, height: bottom - y(count) },
      svg("title", {}, `${names[at]}: ${whole(count)}`))),
    [...new Set(marks.map((share) => Math.round(share * (counts.length - 1))))].map((at) => svg("text", {
      x: at === 0 ? left : at === counts.length - 1 ? width : x(at + 0.5),
      y: height - 3,
      "text-anchor": at === 0 ? "start" : at === counts.length - 1 ? "end" : "middle",
    }, names[at])));
}

/** Words by their rates in two groups. Those that differ most get a label, where one fits. */
function versus(words, names, sizes, width) {
  const rate = (count, side) => Math.log10(((count + 0.5) / sizes[side]) * 1e4);
  const points = words.filter(({ counts }) => counts[0] + counts[1] > 1).map(({ word, counts }) => {
    const [a, b] = counts.map(rate);
    return { word, counts, a, b, lead: (a - b) / Math.hypot(...counts.map((count) => (count + 0.5) ** -0.25)) };
  });
  const all = points.flatMap(({ a, b }) => [a, b]);
  const range = [Math.min(...all, 0) - 0.1, Math.max(...all, 1) + 0.1];
  const axis = (name) => ({ range, isLog: true, label: say("per_words", name.slice(0, 20)) });
  const { node, x, y } = frame(width, Math.min(width * 1.1, 560), ...names.map(axis));
  node.append(svg("path", { class: "rule", d: `M${x(range[0])} ${y(range[0])}L${x(range[1])} ${y(range[1])}` }));
  const [taken, labels] = [[], []];
  for (const { word, counts, a, b, lead } of points.sort((p, q) => Math.abs(q.lead) - Math.abs(p.lead))) {
    const span = 13 * word.length + 4;
    const box = { x: x(a) + span + 5 > width ? x(a) - span - 2 : x(a) + 5, y: y(b), span };
    const isFree = taken.every((other) => Math.abs(other.y - box.y) > 14 || other.x > box.x + span + 5 || box.x > other.x + other.span + 5);
    const isLabelled = isFree && Math.abs(lead) > 0.7 && taken.length < width / 10;
    const kind = isLabelled ? (lead > 0 ? "across" : "up") : "plain";
    const mark = svg("circle", { class: kind, cx: x(a), cy: y(b), r: 2.4, opacity: isLabelled ? 1 : 0.35 },
      svg("title", {}, `${word}: ${counts.map(whole).join(" / ")}`));
    if (isLabelled) {
      taken.push(box);
      labels.push(mark, svg("text", { class: kind, x: box.x, y: box.y + 4 }, word));
    } else node.append(mark);
  }
  node.append(...labels);
  return node;
}
