const scale = (low, high, from, to) => (value) => from + ((value - low) / (high - low || 1)) * (to - from);
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;
const ruler = document.createElement("canvas").getContext("2d");

function textWidth(text, size, weight = 400) {
  ruler.font = `${weight} ${size}px ${getComputedStyle(document.body).fontFamily}`;
  return ruler.measureText(text).width;
}

/** `[value, label]` for round values between the ends. */
function ticks(low, high, most, format = compact, leastStep = 0) {
  const rough = Math.max((high - low) / most, leastStep) || 1;
  const step = [1, 2, 5, 10].map((each) => each * 10 ** Math.floor(Math.log10(rough))).find((each) => each >= rough);
  return range(Math.ceil(low / step), Math.floor(high / step + 1e-9) + 1).map((index) => [
    index * step + 0,
    format(index * step + 0),
  ]);
}

/** On a logarithmic axis the ends are exponents of ten. */
const logTicks = (low, high, most) => ticks(low, high, most, (exponent) => compact(10 ** exponent), 1);

/** A chart with its grid and labels. An axis is `{ ends, ticks, label }`. */
function frame(width, height, across, up) {
  const [left, right, top, bottom] = [38, width - 10, 24, height - (across.label ? 38 : 22)];
  const [x, y] = [scale(...across.ends, left, right), scale(...up.ends, bottom, top)];
  const middleOf = (at, text) => Math.min(x(at), width - textWidth(text, 11) / 2);
  const node = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": present([up.label, across.label]).join(" / ") },
    svg("path.grid", { d: up.ticks.map(([at]) => `M${left} ${y(at)}H${right}`).join("") }),
    svg("path.axis", {
      d: `M${left} ${bottom}H${right}${across.ticks.map(([at]) => `M${x(at)} ${bottom}v4`).join("")}`,
    }),
    across.ticks.map(([at, text]) =>
      svg("text", { x: middleOf(at, text), y: bottom + 16, "text-anchor": "middle" }, text),
    ),
    up.ticks.map(([at, text]) => svg("text", { x: left - 6, y: y(at) + 4, "text-anchor": "end" }, text)),
    across.label && svg("text.title", { x: right, y: height - 4, "text-anchor": "end" }, across.label),
    svg("text.title", { x: 0, y: 11 }, up.label),
  );
  return { node, x, y, left, right, top, bottom };
}

/** Finds room for boxes in an area: each goes to the first free place on a spiral from where it is wanted. */
function packer(left, top, right, bottom) {
  const taken = [];
  const stretch = Math.sqrt((right - left) / (bottom - top));
  return (wantedX, wantedY, width, height, reach) => {
    for (let angle = 0; 1.2 * angle <= reach; angle += Math.min(0.5, 6 / (angle + 1))) {
      const [x, y] = [
        wantedX + 1.2 * angle * Math.cos(angle) * stretch,
        wantedY + (1.2 * angle * Math.sin(angle)) / stretch,
      ];
      const isInside =
        x - width / 2 >= left && x + width / 2 <= right && y - height / 2 >= top && y + height / 2 <= bottom;
      const isClear = (box) =>
        2 * Math.abs(box.x - x) >= box.width + width || 2 * Math.abs(box.y - y) >= box.height + height;
      if (isInside && taken.every(isClear)) return taken[taken.push({ x, y, width, height }) - 1];
    }
    return null;
  };
}

/** Labels for points `{ x, y, radius, text, attributes }`, in order of need. One that stands off gets a line. */
function labels(points, { left, top, right, bottom }, reach) {
  const place = packer(left, top - 8, right, bottom);
  for (const { x, y, radius = 3 } of points) place(x, y, 2 * radius, 2 * radius, 0);
  return points.map(({ x, y, radius = 3, text, attributes }) => {
    const box = place(x, y - radius - 8.5, textWidth(text, 13) + 5, 16, reach);
    if (!box) return null;
    const nearest = (wanted, middle, size) => Math.min(Math.max(wanted, middle - size / 2), middle + size / 2);
    return svg(
      "g",
      attributes,
      svg("path.leader", { d: `M${x} ${y}L${nearest(x, box.x, box.width)} ${nearest(y, box.y, box.height)}` }),
      svg("text.label", { x: box.x, y: box.y + 5, "text-anchor": "middle" }, text),
    );
  });
}

function showTip(left, top, lines) {
  const tip = byId("tip");
  tip.replaceChildren(...lines.map((line) => html("div", line)));
  tip.hidden = false;
  const fitsRight = left + tip.offsetWidth + 20 < innerWidth;
  tip.style.left = `${Math.max(4, fitsRight ? left + 14 : left - tip.offsetWidth - 12)}px`;
  tip.style.top = `${Math.max(4, top - tip.offsetHeight - 10)}px`;
}

const hideTip = () => {
  byId("tip").hidden = true;
};

/** The attributes of a mark that tells its figures when pointed at, and opens its words when clicked. */
const pointable = (kind, lines, onclick) => ({
  class: `mark ${kind}`,
  onpointermove: (event) => showTip(event.clientX, event.clientY, lines()),
  onpointerleave: hideTip,
  onclick,
});

const swatch = (kind) => html("i", { class: `swatch ${kind}` });
