// The papers and their rows, as matie/store/pages.py writes them.

const settings = JSON.parse($("data-settings").textContent);
const reviewing = "review" in settings;
const [ID, KIND, CONFIDENCE, REVIEW, CONFLICT, SAMPLE, FACT, MATERIAL, LABEL, CONTENT, PAPER] =
  Array(11).keys();
// The content of a property's row.
const [VALUE, MIN, MAX, UNIT, COMPOSITION] = Array(5).keys();

const papers = [];
const totals = { kinds: new Map(), properties: new Map() };

function tally(rows, sign) {
  const add = (map, key) => map.set(key, (map.get(key) ?? 0) + sign);
  for (const row of rows) {
    if (row[REVIEW] === "rejected") continue;
    add(totals.kinds, row[KIND]);
    if (row[KIND] === "properties") add(totals.properties, row[LABEL]);
  }
}

/** Rows that the paper had before stay the same objects, so that a list keeps its place. */
function setRows(paper, rows) {
  tally(paper.rows, -1);
  const before = new Map(paper.rows.map((row) => [row[ID], row]));
  for (const row of rows) row.push(paper);
  paper.rows = before.size
    ? rows.map((row) => Object.assign(before.get(row[ID]) ?? row, row))
    : rows;
  tally(paper.rows, 1);
}

function addPapers(part, listings) {
  listings.forEach(([name, title, doi, status, reason, rows], index) => {
    const paper = { name, title, doi, status, reason, part, index, rows: [] };
    setRows(paper, rows);
    papers.push(paper);
  });
}

async function ask(route, options) {
  const response = await fetch(route, options).catch(() => {
    throw new Error("`matie review` has stopped. Start it again and open its new address.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

const arriving = new Map();
window.matiePart = (name, part, data) => arriving.get(`${name}-${part}`)(data);

function loadPart(name, part) {
  if (reviewing) return ask(`${name}?part=${part}`);
  if (part === 0) return Promise.resolve(JSON.parse($(`data-${name}`).textContent));
  return new Promise((resolve, reject) => {
    arriving.set(`${name}-${part}`, resolve);
    const missing = "Some papers are missing: keep the folder report_files beside this file.";
    const script = html("script", {
      src: `report_files/${name}-${part}.js`,
      onload: () => (arriving.delete(`${name}-${part}`), script.remove()),
      onerror: () => reject(new Error(missing)),
    });
    document.head.append(script);
  });
}

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const text = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(text).json();
}

let lastPart = {};

/** A paper's records in the order of its rows, and the tables and blocks that they cite. */
async function detailOf(paper) {
  if (reviewing) return unpack((await ask(`paper?name=${encodeURIComponent(paper.name)}`)).detail);
  if (lastPart.part !== paper.part) lastPart = { ...paper, data: loadPart("detail", paper.part) };
  return unpack((await lastPart.data)[paper.index]);
}

const compositionOf = (row) => row[PAPER].rows[row[CONTENT][COMPOSITION]];

function valueText([value, min, max, unit], uncertainty) {
  let text = value != null ? number(value) : min == null ? `< ${number(max)}` : `> ${number(min)}`;
  if (value == null && min != null && max != null) text = `${number(min)} to ${number(max)}`;
  return [text, uncertainty && `± ${number(uncertainty)}`, unit].filter(Boolean).join(" ");
}

function contentText(row) {
  if (row[KIND] === "properties") return valueText(row[CONTENT]);
  if (row[KIND] !== "compositions") return row[CONTENT];
  return (
    Object.entries(row[CONTENT])
      .map(([name, x]) => `${name} ${+x.toPrecision(4)}`)
      .join(", ") || "only bounds"
  );
}

const labelText = (row) =>
  row[KIND] === "compositions" ? (row[LABEL] ? `${row[LABEL]}%` : "%") : spaced(row[LABEL]);

/** Every word must be found, in the row or in its paper. */
function searching(query) {
  const escaped = (word) =>
    word.replace(/[^\p{L}\p{N}]/gu, (c) => `\\u{${c.codePointAt(0).toString(16)}}`);
  const words = query
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => new RegExp(escaped(word), "iu"));
  const inRow = (word, row) => {
    if (word.test(row[MATERIAL] ?? "") || word.test(row[LABEL] ?? "")) return true;
    if (typeof row[CONTENT] === "string") return word.test(row[CONTENT]);
    const composition = row[KIND] === "properties" ? compositionOf(row) : row;
    for (const name in composition?.[CONTENT]) if (word.test(name)) return true;
    return false;
  };
  return (paper) => {
    const about = [paper.name, paper.title, paper.doi, paper.reason].join(" ");
    const left = words.filter((word) => !word.test(about));
    return { whole: !left.length, has: (row) => left.every((word) => inRow(word, row)) };
  };
}
