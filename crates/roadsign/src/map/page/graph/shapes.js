// The SVG of a box and of a line. Each is a link to its view.
import { hrefOf } from "../address.js";

/** @import { Placed } from "./arrange.js" */
/** @import { Line } from "./scenes.js" */

/** The places along a line where its count may go, best first. */
const COUNT_PLACES = [0.5, 0.62, 0.38, 0.74, 0.26, 0.85, 0.15];
const COUNT_ROOM = 26;
const LABEL_PADDING = 8;
/** About how wide a letter of a box's second line is. */
const DETAIL_LETTER = 5.6;

/**
 * @param {string} tag
 * @param {Record<string, string | number | undefined>} attributes
 * @param {(Node | string)[]} children
 */
function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) made.setAttribute(name, `${value}`);
  }
  made.append(...children);
  return made;
}

/** @param {(string | false | undefined)[]} names */
const classes = (...names) => names.filter(Boolean).join(" ");

/**
 * The number beside the sign is always one of errors.
 * @param {number} errors
 */
const errorSign = (errors) => (errors > 0 ? [shape("tspan", { class: "errors", dx: 4 }, `⚠ ${errors}`)] : []);

/** @param {Placed} placed */
export function boxShape({ box, label, x, y, width, height }) {
  const room = Math.floor((width - LABEL_PADDING) / DETAIL_LETTER);
  const detail = box.detail.length > room ? `${box.detail.slice(0, room - 1)}…` : box.detail;
  return shape(
    "a",
    {
      href: box.address && hrefOf(box.address),
      class: classes("box", box.tone, box.errors > 0 && "drift"),
      transform: `translate(${x} ${y})`,
    },
    shape("title", {}, box.name),
    shape("rect", { x: -width / 2, y: -height / 2, width, height, rx: 8 }),
    shape("text", { y: detail ? -2 : 5 }, label),
    shape("text", { y: 15, class: "detail" }, detail, ...errorSign(box.errors)),
  );
}

/**
 * The panel lists every link, so lines stay out of the way of the Tab key.
 * @param {{line: Line, path: string}} routed
 */
export function lineShape({ line, path }) {
  const width = Math.min(3.5, 1.4 + Math.log2(line.count || 1) / 2.5);
  const href = line.address && hrefOf(line.address);
  return shape(
    "a",
    { href, class: classes("link", line.kind, line.errors > 0 && "drift"), tabindex: href && -1 },
    shape("title", {}, `${line.from.name} → ${line.to.name}: ${line.size}`),
    shape("path", { d: path, class: "halo" }),
    shape("path", { d: path, class: "line", "stroke-width": width }),
    shape("text", { dy: 4 }, ...(line.errors > 0 ? errorSign(line.errors) : [`${line.count ?? ""}`])),
  );
}

/** @param {Element} scene */
export function squeezeLabels(scene) {
  const texts = [...scene.querySelectorAll(".box")].flatMap((box) => {
    const room = Number(box.querySelector("rect")?.getAttribute("width")) - 2 * LABEL_PADDING;
    return [...box.querySelectorAll("text")].map((text) => ({ text, room }));
  });
  for (const { text, room } of texts.filter((it) => it.text.getComputedTextLength() > it.room)) {
    text.setAttribute("textLength", `${room}`);
    text.setAttribute("lengthAdjust", "spacingAndGlyphs");
  }
}

/** @param {Element} scene */
export function placeCounts(scene) {
  /** @type {DOMPoint[]} */
  const taken = [];
  /** @param {DOMPoint} point */
  const isFree = ({ x, y }) => taken.every((other) => Math.hypot(x - other.x, y - other.y) > COUNT_ROOM);
  const lines = /** @type {SVGPathElement[]} */ ([...scene.querySelectorAll(".line")]);
  for (const line of lines) {
    const places = COUNT_PLACES.map((share) => line.getPointAtLength(share * line.getTotalLength()));
    taken.push(places.find(isFree) ?? places[0]);
  }
  lines.forEach((line, at) =>
    line.nextElementSibling?.setAttribute("transform", `translate(${taken[at].x} ${taken[at].y})`),
  );
}
