// Wires the controls and the keys to the navigation, and shows the first view.
import { hrefOf, opened } from "./address.js";
import { setUpFrame } from "./frame.js";
import { Graph } from "./graph/graph.js";
import { nodes } from "./model/code.js";
import { data } from "./model/data.js";
import { Navigation, searchBox, testsBox } from "./navigation.js";
import { byId } from "./panel/elements.js";

const graph = new Graph(/** @type {SVGSVGElement} */ (document.querySelector("#graph")));
const navigation = new Navigation(graph);

function startSearch() {
  searchBox.focus();
  searchBox.select();
}

/**
 * Moves the focus a row up or down. From a heading or a button, the next row is the first after it.
 * @param {HTMLElement[]} rows
 * @param {Element} from
 * @param {number} step
 */
function stepThrough(rows, from, step) {
  const isAtOrAfter = (/** @type {Element} */ row) =>
    row === from || from.compareDocumentPosition(row) & Node.DOCUMENT_POSITION_FOLLOWING;
  const next = rows.some(isAtOrAfter) ? rows.findIndex(isAtOrAfter) : rows.length;
  rows[Math.max(0, step > 0 && rows[next] !== from ? next : next + step)]?.focus();
}

function leaveView() {
  void navigation.go(hrefOf(opened.address.q ? { ...opened.address, q: undefined } : { at: "" }));
}

/**
 * `/` searches, the arrows move through the panel's rows, and Escape leaves a search or a view.
 * @param {KeyboardEvent} event
 */
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const rows = /** @type {HTMLElement[]} */ ([...byId("panel").querySelectorAll("a.row")]);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const from = /** @type {Element} */ (event.target);
  if (event.key === "/" && from !== searchBox) startSearch();
  else if (event.key === "Enter" && from === searchBox) rows[0]?.click();
  else if (event.key === "Escape") leaveView();
  else if (step && rows.length > 0) stepThrough(rows, from, step);
  else return;
  event.preventDefault();
}

/** @param {MouseEvent} event */
function onClick(event) {
  const link = event.target instanceof Element ? event.target.closest('a[href^="#"]') : null;
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  void navigation.go(link.getAttribute("href") ?? "", link);
}

setUpFrame();
byId("home").textContent = data.title;
byId("zoom-in").onclick = () => graph.camera.step(1);
byId("zoom-out").onclick = () => graph.camera.step(-1);
byId("fit").onclick = () => graph.fit();
byId("tests-label").hidden = !nodes.some((node) => node.test);
testsBox.onchange = () => navigation.showTests(testsBox.checked);
searchBox.oninput = () => navigation.search(searchBox.value);
document.onkeydown = onKey;
document.onclick = onClick;
await navigation.arrive();
