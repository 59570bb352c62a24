// Builds elements. Paper text only ever becomes text nodes and attribute values, never markup.

const $ = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  return show(element, children);
}

function show(element, ...children) {
  const fragment = new DocumentFragment();
  for (const child of children.flat(Infinity)) if (child || child === 0) fragment.append(child);
  element.replaceChildren(fragment);
  return element;
}

const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** The options of a select, from [value, label] pairs. */
const options = (pairs, chosen) =>
  pairs.map(([value, label]) => html("option", { value, selected: value === chosen }, label));

const badge = (word) => word && html("span", { class: `badge ${word}` }, word);
const spaced = (name) => (name ?? "").replaceAll("_", " ");
const counted = (n) => n.toLocaleString("en");

function number(x) {
  const rounded = Number(x.toPrecision(6));
  const size = Math.abs(rounded);
  return size && (size < 1e-3 || size >= 1e7) ? rounded.toExponential() : String(rounded);
}

function notify(message) {
  $("notice").hidden = !message;
  $("notice").textContent = message ?? "";
}
