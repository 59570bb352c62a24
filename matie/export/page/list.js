// The tabs, the filters and the list. Only one page of rows is ever in the document.

const PAGE = 100;
const TABS = {
  ...(reviewing && { all: "Least confident", audit: "Audit" }),
  properties: "Properties",
  compositions: "Compositions",
  synthesis: "Recipes",
  highlights: "Sentences",
  plots: "Plots",
  files: "Files",
};
const view = { tab: "", items: [], at: 0, sort: null };

const paperCell = (row) => row[PAPER].name.split(/[\\/]/).pop();
const scoreCell = (row) => [
  row[CONFIDENCE].toFixed(2),
  " ",
  badge(row[REVIEW] ?? (row[CONFLICT] ? "conflict" : "")),
];
const numeric = (row) =>
  row[KIND] === "properties" ? (row[CONTENT][VALUE] ?? row[CONTENT][MIN] ?? row[CONTENT][MAX]) : 0;

/** Each column is [title, cell, sort key, class]. */
function columns() {
  if (view.tab === "files") {
    return [
      ["File", (paper) => paper.name, (paper) => paper.name],
      ["Title, or what went wrong", (paper) => paper.reason ?? paper.title, null, "wide"],
      [
        "Status",
        (paper) => [
          badge(paper.status),
          " ",
          paper.status === "ok" && html("small", {}, `${paper.rows.length} records`),
        ],
        (paper) => paper.status,
        "narrow",
      ],
    ];
  }
  const material = ["Material", (row) => row[MATERIAL], (row) => row[MATERIAL] ?? "\uffff"];
  const paper = ["Paper", paperCell, (row) => row[PAPER].name];
  const score = ["Confidence", scoreCell, (row) => row[CONFIDENCE], "narrow"];
  const label = (title) => [title, labelText, (row) => row[LABEL] ?? ""];
  const content = (title) => [title, contentText, null, "wide"];
  if (view.tab === "properties")
    return [
      material,
      [...label("Property"), "medium"],
      ["Value", contentText, numeric],
      paper,
      score,
    ];
  if (view.tab === "compositions")
    return [material, content("Constituents"), [...label("Basis"), "tiny"], paper, score];
  if (view.tab === "synthesis") return [material, ["Steps", contentText], paper, score];
  if (view.tab === "highlights") return [label("Screen"), content("Sentence"), paper, score];
  const record = (row) =>
    (({ properties: `${labelText(row)} `, highlights: "sentence: " })[row[KIND]] ?? "") +
    contentText(row);
  return [material, ["Record", record, null, "wide"], paper, score];
}

function matchingRows() {
  const kind = { plots: "properties", all: "", audit: "" }[view.tab] ?? view.tab;
  const value = (id) => ($(id).hidden ? "" : $(id).value);
  const [property, status, search] = [
    value("property"),
    value("status"),
    searching(value("search")),
  ];
  const [low, high] = (value("confidence") || "0 2").split(" ").map(Number);
  const hasStatus =
    {
      "": (row) => reviewing || row[REVIEW] !== "rejected",
      open: (row) => !row[REVIEW],
      conflict: (row) => row[CONFLICT],
    }[status] ?? ((row) => row[REVIEW] === status);
  const found = [];
  for (const paper of papers) {
    const { whole, has } = search(paper);
    for (const row of paper.rows) {
      if ((kind && row[KIND] !== kind) || (property && row[LABEL] !== property)) continue;
      if (row[CONFIDENCE] < low || row[CONFIDENCE] >= high || !hasStatus(row)) continue;
      if (whole || has(row)) found.push(row);
    }
  }
  return found;
}

function sorted(items, key, sign = 1) {
  const keys = items.map(key);
  const order = Uint32Array.from(keys.keys());
  order.sort((a, b) => (keys[a] < keys[b] ? -sign : keys[a] > keys[b] ? sign : a - b));
  return Array.from(order, (i) => items[i]);
}

function listed() {
  let items;
  if (view.tab === "files") {
    const search = searching($("search").value);
    const rank = (paper) => ["failed", "skipped", "ok"].indexOf(paper.status);
    items = sorted(
      papers.filter((paper) => search(paper).whole),
      rank,
    );
  } else items = matchingRows();
  if (view.tab === "audit")
    return sorted(
      items.filter((row) => row[REVIEW] !== "added"),
      (row) => row[ID],
    );
  if (view.sort) return sorted(items, columns()[view.sort.column][2], view.sort.sign);
  const ranked = reviewing && !["files", "plots"].includes(view.tab);
  return ranked ? sorted(items, (row) => row[CONFIDENCE] + (row[REVIEW] ? 2 : 0)) : items;
}

/** Lists anew, staying on the item `keep` if it is still there. */
function refilter(keep) {
  view.items = listed();
  const first = view.tab === "audit" ? view.items.findIndex((row) => !row[REVIEW]) : 0;
  view.at = Math.max(keep ? view.items.indexOf(keep) : first, 0);
  drawFrame();
  drawList();
  if (!keep || view.items[view.at] !== keep) openChosen();
}

function openTab(tab) {
  Object.assign(view, { tab, sort: null });
  history.replaceState(null, "", `#${tab}`);
  document.querySelector("main").classList.toggle("recipes", tab === "synthesis");
  $("search").hidden = tab === "audit";
  $("status").hidden = $("confidence").hidden = ["files", "audit"].includes(tab);
  $("property").hidden = !["properties", "plots"].includes(tab);
  refilter();
}

function openChosen() {
  const item = view.items[view.at];
  if (view.tab === "plots") showNothing("Click a point to see where its value comes from.");
  else if (!item) showNothing("");
  else if (view.tab === "files") showPaper(item);
  else showRecord(item);
}

function choose(index) {
  if (view.tab === "plots" || !view.items.length) return;
  view.at = Math.min(Math.max(index, 0), view.items.length - 1);
  drawList();
  openChosen();
}

function drawFrame() {
  const failed = papers.filter((paper) => paper.status === "failed").length;
  const size = (tab) =>
    tab === "files"
      ? papers.length
      : ["plots", "all", "audit"].includes(tab)
        ? null
        : (totals.kinds.get(tab) ?? 0);
  show(
    $("tabs"),
    Object.entries(TABS).map(([tab, title]) =>
      html(
        "button",
        { "aria-current": String(tab === view.tab), "data-tab": tab, onclick: () => openTab(tab) },
        title,
        size(tab) != null && html("small", {}, counted(size(tab))),
        tab === "files" &&
          failed > 0 &&
          html("span", { class: "badge failed" }, `${counted(failed)} failed`),
      ),
    ),
  );
  const names = [...totals.properties]
    .sort()
    .map(([name, n]) => [name, `${spaced(name)} (${counted(n)})`]);
  show($("property"), options([["", "Any property"], ...names], $("property").value));
  drawAudit();
}

function drawAudit() {
  const percent = (x) => `${(100 * x).toFixed(0)}%`;
  const name = (kind) => (kind === "all" ? "All records" : TABS[kind]);
  const figures = Object.entries(settings.audit).map(([kind, { right, judged, low, high }]) => [
    " ",
    html("b", {}, `${name(kind)} ${percent(right / judged)}`),
    ` (${right} of ${judged}; ${percent(low)} to ${percent(high)}).`,
  ]);
  $("audit").hidden = reviewing ? view.tab !== "audit" : !figures.length;
  show(
    $("audit"),
    reviewing && "These are in random order. Judge them from the top and skip none. ",
    figures.length > 0 && ["Precision in a random sample, with 95% intervals:", figures],
  );
}

function drawList() {
  const { items, at } = view;
  const start = at - (at % PAGE);
  const turn = (label, to) =>
    html("button", { disabled: to < 0 || to >= items.length, onclick: () => choose(to) }, label);
  const range = `${counted(start + 1)}–${counted(Math.min(start + PAGE, items.length))} of ${counted(items.length)}`;
  show(
    $("pager"),
    view.tab !== "plots" &&
      items.length > 0 && [
        range,
        items.length > PAGE && [turn("‹", start - PAGE), turn("›", start + PAGE)],
      ],
  );
  if (view.tab === "plots") return show($("list"), plots(items));
  if (!items.length) return show($("list"), html("p", { class: "empty" }, "Nothing matches."));
  const shown = columns();
  const head = ([title, , key, size], column) => {
    const sign = view.sort?.column === column ? view.sort.sign : 0;
    const onclick = () => ((view.sort = { column, sign: -sign || 1 }), refilter());
    return html(
      "th",
      { class: size },
      key && view.tab !== "audit"
        ? html("button", { onclick }, title, ["↓", "", "↑"][sign + 1])
        : title,
    );
  };
  const cell = (content) => html("td", { title: typeof content === "string" && content }, content);
  const line = (item, i) =>
    html(
      "tr",
      {
        "aria-selected": String(start + i === at),
        class: item[REVIEW] === "rejected" && "struck",
        onclick: () => choose(start + i),
      },
      shown.map(([, content]) => cell(content(item))),
    );
  show(
    $("list"),
    html(
      "table",
      { class: "rows" },
      html("thead", {}, html("tr", {}, shown.map(head))),
      html("tbody", {}, items.slice(start, start + PAGE).map(line)),
    ),
  );
  $("list").querySelector('[aria-selected="true"]').scrollIntoView({ block: "nearest" });
}
