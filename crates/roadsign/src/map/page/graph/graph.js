// Shows a view's picture: draws its scene, marks what is chosen, and brings that into sight.
import { hashOf, showsTests } from "../address.js";
import { byId } from "../panel/elements.js";
import { count } from "../words.js";
import { arrangeCloseUp, arrangeOverview, extentOf } from "./arrange.js";
import { Camera, ZOOM } from "./camera.js";
import { boxShape, lineShape, placeCounts, squeezeLabels } from "./shapes.js";

/** @import { Arrangement } from "./arrange.js" */
/** @import { Box, CloseUp, Line, Overview, Picture } from "./scenes.js" */

/** With more lines than this, a line shows its count only when it is picked out. */
const MOST_COUNTS = 30;

/**
 * Some boxes and lines, with the ends of the lines. With no line chosen, a box brings all its own.
 * @param {(Box | Line)[]} chosen
 * @param {Line[]} lines
 */
function surroundings(chosen, lines) {
  const all = new Set(chosen);
  const named = lines.filter((line) => all.has(line));
  const touching =
    named.length > 0 ? named : lines.filter((it) => !it.isHidden && (all.has(it.from) || all.has(it.to)));
  return new Set([...chosen, ...touching.flatMap((line) => [line, line.from, line.to])]);
}

/**
 * What the caption says of a drawing that does not show all.
 * @param {Overview} scene
 * @param {Arrangement} arrangement
 */
function omissions({ boxes, lines, nouns }, { placed, routed, isTiled }) {
  const [allBoxes, allLines] = [
    boxes.filter((it) => !it.isHidden),
    lines.filter((it) => !it.isHidden && it.from !== it.to),
  ];
  if (placed.length < allBoxes.length)
    return `: the ${placed.length} best connected of ${count(allBoxes.length, ...nouns.box)}`;
  if (routed.length < allLines.length) return `: the main ${routed.length} of ${count(allLines.length, ...nouns.line)}`;
  return isTiled ? ", in rows to stay legible" : "";
}

export class Graph {
  /** @type {Map<Box | Line, Element>} */
  #shapes = new Map();
  /** @type {{scene: Overview | CloseUp, arrangement: Arrangement, tests: boolean} | undefined} */
  #drawn;
  /** @type {Picture | undefined} */
  #picture;
  /** @type {(Box | Line)[]} */
  #chosen = [];
  /** Whether a picture came while the frame had no size. */
  #isWaiting = false;

  /** @param {SVGSVGElement} frame */
  constructor(frame) {
    this.scene = /** @type {SVGGElement} */ (frame.querySelector("#scene"));
    this.camera = new Camera(frame, this.scene);
    // A resize moves nothing.
    new ResizeObserver(() => this.#isWaiting && this.#picture && this.show(this.#picture)).observe(frame);
    frame.addEventListener("pointerover", (event) => this.#preview(event));
    frame.addEventListener("focusin", (event) => this.#preview(event));
    frame.addEventListener("mouseleave", () => this.#mark(this.#chosen));
  }

  /**
   * Marks what a view is about in its overview. Where that and its neighbours cannot all be read
   * there at once, its close-up is drawn instead.
   * @param {Picture} picture
   */
  show(picture) {
    const { overview, marked = [], closeUp } = picture;
    [this.#picture, this.#isWaiting] = [picture, this.camera.room.width <= 0 || this.camera.room.height <= 0];
    if (
      this.#isWaiting ||
      (overview && this.#showOverview(overview, new Set(marked.map(hashOf)), closeUp !== undefined))
    )
      return;
    const scene = closeUp?.();
    if (!scene) return;
    this.#draw(scene, arrangeCloseUp(scene, this.camera), "");
    this.#mark((this.#chosen = [scene.centre]));
    this.camera.fit(this.scene.getBBox(), ZOOM.legible, { x: 0, y: 0 });
  }

  /** Arranges the picture for the room that there is now, and shows all of it. */
  fit() {
    this.#drawn = undefined;
    if (this.#picture) this.show(this.#picture);
    this.camera.fit();
  }

  /**
   * @param {Overview} scene
   * @param {Set<string>} marked
   * @param {boolean} mayDecline
   */
  #showOverview(scene, marked, mayDecline) {
    const kept =
      this.#drawn?.scene === scene && this.#drawn.tests === showsTests() ? this.#drawn.arrangement : undefined;
    const arrangement = kept ?? arrangeOverview(scene, this.camera);
    const chosen = [...scene.boxes, ...scene.lines].filter((it) => it.address && marked.has(hashOf(it.address)));
    const near = surroundings(chosen, scene.lines);
    const placed = arrangement.placed.filter((it) => near.has(it.box));
    const loops = scene.lines.filter((line) => near.has(line) && line.from === line.to);
    const routed = arrangement.routed.filter((it) => near.has(it.line));
    // Among tiles a line runs under other boxes, and would seem to start at them.
    const isWhole =
      !arrangement.isTiled && placed.length > 0 && placed.length + routed.length + loops.length === near.size;
    if (mayDecline && !(isWhole && this.camera.zoomFor(extentOf(placed)) >= ZOOM.legible)) return false;

    if (!kept) this.#draw(scene, arrangement, omissions(scene, arrangement));
    const hadChoice = this.#chosen.length > 0;
    this.#mark((this.#chosen = chosen));
    const area = placed.length > 0 ? extentOf(placed) : undefined;
    if (kept && (area ? this.camera.shows(area) : !hadChoice)) return true;
    const middle = area && { x: area.x + area.width / 2, y: area.y + area.height / 2 };
    this.camera.fit(this.scene.getBBox(), ZOOM.legible, middle ?? this.#busiest(arrangement));
    return true;
  }

  /**
   * Where a drawing that is too large for the window opens.
   * @param {Arrangement} arrangement
   */
  #busiest({ placed, routed, isTiled }) {
    const degrees = placed.map(({ box }) => routed.filter(({ line }) => line.from === box || line.to === box).length);
    return isTiled ? undefined : placed[degrees.indexOf(Math.max(...degrees))];
  }

  /**
   * @param {Overview | CloseUp} scene
   * @param {Arrangement} arrangement
   * @param {string} omitted
   */
  #draw(scene, arrangement, omitted) {
    this.#drawn = { scene, arrangement, tests: showsTests() };
    this.#shapes = new Map();
    // Drift is drawn last, on top.
    for (const it of arrangement.routed.toSorted((a, b) => a.line.errors - b.line.errors))
      this.#shapes.set(it.line, lineShape(it));
    for (const it of arrangement.placed) this.#shapes.set(it.box, boxShape(it));
    this.scene.replaceChildren(...this.#shapes.values());
    this.scene.classList.toggle("busy", arrangement.routed.length > MOST_COUNTS);
    this.scene.classList.toggle("tiled", arrangement.isTiled === true);
    squeezeLabels(this.scene);
    placeCounts(this.scene);
    byId("caption").textContent = scene.caption + omitted;
    for (const key of byId("legend").querySelectorAll("span"))
      key.hidden = !this.scene.querySelector(`.${key.dataset.of}`);
  }

  /**
   * Picks out the lines of the box under the pointer, in a drawing where nothing is chosen.
   * @param {Event} event
   */
  #preview({ target }) {
    const shape = target instanceof Element && target.closest(".box");
    const pointed = [...this.#shapes].filter(([, it]) => it === shape).map(([box]) => box);
    if (this.#chosen.length === 0) this.#mark(pointed);
  }

  /**
   * Marks some boxes and lines, and fades all that does not touch them.
   * @param {(Box | Line)[]} chosen
   */
  #mark(chosen) {
    const near = surroundings(chosen, this.#drawn?.arrangement.routed.map((it) => it.line) ?? []);
    for (const [item, shape] of this.#shapes) {
      shape.classList.toggle("chosen", chosen.includes(item));
      shape.classList.toggle("near", near.has(item));
      shape.classList.toggle("faded", chosen.length > 0 && !near.has(item));
    }
  }
}
