// Histograms and a property against a constituent. A fact counts once, however often it is stated.

const MOST_POINTS = 3000;
const plotted = { property: "", constituent: "" };

function extent(values) {
  let [low, high] = [Infinity, -Infinity];
  for (const x of values) [low, high] = [Math.min(low, x), Math.max(high, x)];
  return [low, high];
}

/** An axis over `values`, logarithmic if allowed and they span over three powers of ten. */
function axis(values, from, to, count, mayBeLog = true) {
  let [low, high] = extent(values);
  const log = mayBeLog && low > 0 && high / low > 1000;
  const linear = log ? Math.log10 : (x) => x;
  [low, high] = [linear(low), linear(high)];
  const rough = (high - low || Math.abs(low) / 10 || 1) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max([1, 2, 5, 10].find((x) => x * power >= rough) * power, log ? 1 : 0);
  const first = Math.floor(low / step + 1e-9);
  const last = Math.max(Math.ceil(high / step - 1e-9), first + 1);
  const share = (x) => (linear(x) / step - first) / (last - first);
  const ticks = Array.from({ length: last - first + 1 }, (_, i) => (first + i) * step);
  return {
    share,
    at: (x) => from + share(x) * (to - from),
    ticks: log ? ticks.map((x) => 10 ** x) : ticks,
  };
}

const xTicks = (x, y) =>
  x.ticks.map((t) =>
    svg("text", { class: "note", x: x.at(t), y, "text-anchor": "middle" }, number(t)),
  );

function propertyTitle([row]) {
  return spaced(row[LABEL]) + (row[CONTENT][UNIT] ? ` (${row[CONTENT][UNIT]})` : "");
}

function histogram(rows) {
  const values = rows.map((row) => row[CONTENT][VALUE]);
  const x = axis(values, 34, 276, 4);
  const bins = Array((x.ticks.length - 1) * (values.length < 30 ? 2 : 5)).fill(0);
  const bin = (value) => Math.floor(x.share(value) * bins.length + 1e-9);
  for (const value of values) bins[Math.max(Math.min(bin(value), bins.length - 1), 0)]++;
  const [tallest, width] = [Math.max(...bins), 242 / bins.length];
  const bars = bins.map((n, i) => {
    const height = n && Math.max((80 * n) / tallest, 1);
    const box = { class: "bar", x: 34 + i * width, y: 90 - height, width: width - 1, height };
    return n > 0 && svg("rect", box, svg("title", {}, `${counted(n)} values`));
  });
  return html(
    "figure",
    {},
    html(
      "figcaption",
      {},
      propertyTitle(rows),
      " ",
      html("small", {}, `n = ${counted(rows.length)}`),
    ),
    svg(
      "svg",
      { viewBox: "0 0 300 110", role: "img", "aria-label": propertyTitle(rows) },
      svg("path", { class: "axis", d: "M34 10.5H276M34 90.5H276" }),
      svg("text", { class: "note", x: 30, y: 14, "text-anchor": "end" }, tallest),
      bars,
      xTicks(x, 105),
    ),
  );
}

/** `constituent` is a name and a basis: mol% and wt% never share an axis. */
function scatter(rows, constituent) {
  const [name, basis] = JSON.parse(constituent);
  const amount = (row) => compositionOf(row)[CONTENT][name];
  const all = rows.filter((row) => compositionOf(row)?.[LABEL] === basis && amount(row) > 0);
  const shown = all.filter((_, i) => i % Math.ceil(all.length / MOST_POINTS) === 0);
  const x = axis(all.map(amount), 70, 580, 7, false);
  const y = axis(
    all.map((row) => row[CONTENT][VALUE]),
    260,
    12,
    5,
  );
  const title = (text, attributes) => svg("text", { "text-anchor": "middle", ...attributes }, text);
  return [
    svg(
      "svg",
      { id: "scatter", viewBox: "0 0 600 302" },
      y.ticks.map((t) => [
        svg("path", { class: "axis", d: `M70 ${y.at(t)}H580` }),
        svg("text", { class: "note", x: 63, y: y.at(t) + 4, "text-anchor": "end" }, number(t)),
      ]),
      xTicks(x, 278),
      title(constituentTitle(constituent), { x: 325, y: 297 }),
      title(propertyTitle(rows), { transform: "translate(12 136) rotate(-90)" }),
      shown.map((row) =>
        svg(
          "circle",
          {
            class: "point",
            r: shown.length > 300 ? 2.5 : 4.5,
            onclick: () => showRecord(row),
            cx: x.at(amount(row)),
            cy: y.at(row[CONTENT][VALUE]),
          },
          svg("title", {}, `${row[MATERIAL] ?? ""} ${contentText(row)}`),
        ),
      ),
    ),
    html(
      "small",
      {},
      shown.length < all.length && `${counted(shown.length)} of `,
      `${counted(all.length)} values. Click one to see its source.`,
    ),
  ];
}

function constituentTitle(constituent) {
  const [name, basis] = JSON.parse(constituent);
  return `${name} (${basis ? `${basis}%` : "%, basis not stated"})`;
}

function commonConstituents(rows) {
  const byBasis = new Map();
  for (const composition of rows.map(compositionOf).filter(Boolean)) {
    if (!byBasis.has(composition[LABEL])) byBasis.set(composition[LABEL], new Map());
    const counts = byBasis.get(composition[LABEL]);
    for (const name in composition[CONTENT]) counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  const pairs = [...byBasis].flatMap(([basis, counts]) =>
    [...counts].map(([name, n]) => [JSON.stringify([name, basis]), n]),
  );
  return pairs
    .sort((a, b) => b[1] - a[1])
    .slice(0, 300)
    .map(([key]) => key);
}

function plots(rows) {
  const groups = new Map();
  for (const row of rows) {
    if (row[CONTENT][VALUE] == null || row[PAPER].rows[row[FACT]] !== row) continue;
    if (!groups.has(row[LABEL])) groups.set(row[LABEL], []);
    groups.get(row[LABEL]).push(row);
  }
  if (!groups.size) return html("p", { class: "empty" }, "No values to plot.");
  const names = [...groups.keys()].sort((a, b) => groups.get(b).length - groups.get(a).length);
  const linked = names.filter((name) => groups.get(name).some(compositionOf));
  const choose = (key, values, title) => {
    if (!values.includes(plotted[key])) plotted[key] = values[0];
    const onchange = (event) => ((plotted[key] = event.target.value), drawList());
    return html(
      "select",
      { "aria-label": `Plotted ${key}`, onchange },
      options(
        values.map((value) => [value, title(value)]),
        plotted[key],
      ),
    );
  };
  return html(
    "div",
    { class: "plots" },
    html("h3", {}, "Property against constituent"),
    linked.length
      ? [
          choose("property", linked, spaced),
          choose("constituent", commonConstituents(groups.get(plotted.property)), constituentTitle),
          scatter(groups.get(plotted.property), plotted.constituent),
        ]
      : html("p", { class: "faint" }, "None of these values is linked to a composition."),
    html("h3", {}, "Histograms"),
    html(
      "div",
      { class: "histograms" },
      names.map((name) => histogram(groups.get(name))),
    ),
  );
}
