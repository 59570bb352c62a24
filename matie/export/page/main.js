// Keys, and loading: the first papers show at once, and the rest join as they arrive.

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (opened.editing) return void (event.key === "Escape" && cancel());
  if (event.target.matches("input, select")) {
    return void (["Escape", "Enter"].includes(event.key) && event.target.blur());
  }
  const step = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 }[event.key];
  if (step && view.tab !== "plots") choose(view.at + step);
  else if (event.key === "/") $("search").focus();
  else if (reviewing && Object.hasOwn(ACTIONS, event.key) && !event.repeat) ACTIONS[event.key][1]();
  else return;
  event.preventDefault();
});

let typing;
$("search").addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(refilter, papers.length > 2000 ? 200 : 0);
});
// A menu that kept the focus would take "a" and "r" for choosing an option.
for (const id of ["property", "status", "confidence"]) {
  $(id).addEventListener("change", () => ($(id).blur(), refilter()));
}

async function load() {
  addPapers(0, await loadPart("listing", 0));
  const asked = location.hash.slice(1);
  const filled = Object.keys(TABS).find((tab) => totals.kinds.get(tab));
  openTab(Object.hasOwn(TABS, asked) ? asked : !filled ? "files" : reviewing ? "all" : filled);
  const first = view.items[view.at];
  for (let part = 1; part < settings.parts; part++) {
    document.title = `matie: loading ${part} of ${settings.parts}`;
    $("pager").textContent = `Loading: ${counted(papers.length)} papers so far`;
    addPapers(part, await loadPart("listing", part));
  }
  document.title = "matie";
  const moved = view.items[view.at] !== first || opened.editing;
  if (settings.parts > 1) refilter(moved && view.items[view.at]);
}

load()
  .catch((error) => (notify(error.message), view.tab && refilter()))
  .then(() => (document.body.dataset.loaded = "true"));
