// What is around the views: the theme, the panel's width, and whether the graph is shown.
import { byId } from "./panel/elements.js";

/** In pixels: the least that the panel and the graph keep, and what an arrow key moves. */
const WIDTHS = { panel: 280, graph: 160, step: 60 };

/**
 * A choice that outlasts the page, where the browser allows that.
 * @param {string} name
 * @param {string} [value] to store it
 */
function preference(name, value) {
  try {
    if (value !== undefined) localStorage.setItem(`roadsign-map-${name}`, value);
    return localStorage.getItem(`roadsign-map-${name}`);
  } catch {
    return null;
  }
}

function setUpTheme() {
  const [{ dataset }, prefersDark] = [document.documentElement, matchMedia("(prefers-color-scheme: dark)")];
  const follow = () => (dataset.theme = preference("theme") ?? (prefersDark.matches ? "dark" : "light"));
  prefersDark.onchange = follow;
  byId("theme").onclick = () => preference("theme", (dataset.theme = dataset.theme === "dark" ? "light" : "dark"));
  follow();
}

function setUpDivider() {
  const divider = byId("divider");
  /** @param {number} wanted */
  const resize = (wanted) => {
    const width = Math.round(Math.max(WIDTHS.panel, Math.min(wanted, innerWidth - WIDTHS.graph)));
    document.body.style.setProperty("--panel-width", `${width}px`);
    divider.ariaValueNow = `${Math.round((100 * width) / innerWidth)}`;
    return `${width}`;
  };
  // Or the browser would select the text beside it, and then drag that.
  divider.onmousedown = (event) => event.preventDefault();
  divider.onpointerdown = (event) => divider.setPointerCapture(event.pointerId);
  divider.onpointermove = (event) =>
    divider.hasPointerCapture(event.pointerId) && preference("width", resize(innerWidth - event.clientX));
  divider.onkeydown = ({ key }) => {
    const steps = { ArrowLeft: 1, ArrowRight: -1 }[key];
    if (steps) preference("width", resize(byId("panel").offsetWidth + steps * WIDTHS.step));
  };
  const stored = Number(preference("width"));
  if (stored > 0) resize(stored);
}

function setUpGraphSwitch() {
  /** @param {boolean} isHidden */
  const hide = (isHidden) => {
    document.body.classList.toggle("no-graph", isHidden);
    byId("hide-graph").textContent = isHidden ? "Show graph" : "Hide graph";
    preference("graph", isHidden ? "hidden" : "shown");
  };
  byId("hide-graph").onclick = () => hide(!document.body.classList.contains("no-graph"));
  hide(preference("graph") === "hidden");
}

export function setUpFrame() {
  setUpTheme();
  setUpDivider();
  setUpGraphSwitch();
}
