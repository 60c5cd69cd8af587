// A price over time, drawn as steps: a price holds until the next one.

const SPARK = { width: 132, height: 26, left: 4, right: 4, top: 4, bottom: 4 };
const CHART = { width: 600, height: 170, left: 40, right: 12, top: 24, bottom: 32, labelled: true };
// The first and the last price get at least this share of the time axis, so that they show.
const END_SHARE = 0.12;
const LABEL_WIDTH = 70;

function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** `steps` are the changes of a price that the record has had `since` some time. */
function pricePlot(steps, since, size) {
  const points = [[since ?? steps[0][1], steps[0][2]], ...steps.map(([, at, , after]) => [at, after])]
    .filter(([, price]) => price != null)
    .map(([at, price]) => ({ at, price, time: Date.parse(at), amount: Number(price) }));
  const byAmount = [...points].sort((a, b) => a.amount - b.amount);
  const [low, high, first, last] = [byAmount[0], byAmount.at(-1), points[0], points.at(-1)];
  const [width, height] = [size.width - size.left - size.right, size.height - size.top - size.bottom];
  points.forEach((point, place) => {
    const along = (point.time - first.time) / (last.time - first.time);
    const evenly = place / (points.length - 1 || 1);
    const share = Number.isNaN(along) ? evenly : along * (1 - END_SHARE) + evenly * END_SHARE;
    point.x = size.left + width * (1 - END_SHARE) * share;
    point.y = size.top + height * (low.amount < high.amount ? (high.amount - point.amount) / (high.amount - low.amount) : 0.5);
  });
  const line = points.map(({ x, y }, place) => (place ? `H${x}V${y}` : `M${x} ${y}`)).join("");
  const dots = (size.labelled ? points : [last]).map(({ x, y, at, price }) =>
    shape("circle", { cx: x, cy: y, r: 3 }, shape("title", {}, `${price}, ${moment(at)}`)),
  );
  const label = (x, y, text, anchor = "middle") => shape("text", { x, y, "text-anchor": anchor }, text);
  // From the newest back, each point that has room gets its price and its date.
  const axes = [];
  let taken = Infinity;
  for (const { x, y, at, price } of size.labelled ? [...points].reverse() : []) {
    if (taken - x < LABEL_WIDTH) continue;
    taken = x;
    axes.push(
      shape("line", { x1: x, x2: x, y1: y, y2: size.height - 20 }),
      label(x + 5, y - 7, price, "start"),
      label(x, size.height - 6, at.slice(0, 10)),
    );
  }
  const prices = points.map((point) => point.price).join(", ");
  return shape(
    "svg",
    { class: "plot", viewBox: `0 0 ${size.width} ${size.height}`, width: size.width, role: "img", "aria-label": `Prices: ${prices}` },
    ...axes,
    shape("path", { d: `${line}H${size.left + width}` }),
    ...dots,
  );
}
