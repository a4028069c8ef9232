// Gives a scene's boxes and lines their places, for the room that the window has. Layered drawings
// come from the Rust half. The two plain arrangements here need no layout: tiles, and a close-up.
import { count } from "../words.js";
import { ZOOM } from "./camera.js";

/** @import { Drawing } from "../model/data.js" */
/** @import { Area, Camera } from "./camera.js" */
/** @import { Box, CloseUp, Line, Overview } from "./scenes.js" */

/** @typedef {Area & {box: Box, label: string}} Placed a box, by its centre */
/** @typedef {{placed: Placed[], routed: {line: Line, path: string}[], isTiled?: boolean}} Arrangement */

const CELL = { height: 48, gap: 12, arrow: 8, between: 56 };
/** In letters. A room that is narrower than `NARROW` has short labels. */
const LONGEST_LABEL = 34;
const SHORT_LABEL = 17;
const NARROW = 700;
/** A drawing that runs rightwards reads better, so the other must be this much larger to win. */
const DOWNWARD_HANDICAP = 1.15;
/** A layered drawing that fits the window only below this zoom gives way to tiles. */
const LEAST_LAYERED_ZOOM = 0.55;
const MOST_TILED_LINES = 400;

/**
 * The area that some boxes cover.
 * @param {Area[]} boxes by their centres
 * @returns {Area}
 */
export function extentOf(boxes) {
  const [x, y] = [
    Math.min(...boxes.map((it) => it.x - it.width / 2)),
    Math.min(...boxes.map((it) => it.y - it.height / 2)),
  ];
  const [right, bottom] = [
    Math.max(...boxes.map((it) => it.x + it.width / 2)),
    Math.max(...boxes.map((it) => it.y + it.height / 2)),
  ];
  return { x, y, width: right - x, height: bottom - y };
}

/**
 * The width is a guess, since the font is the reader's. A label that turns out wider is squeezed.
 * @param {Box} box
 * @param {number} longest
 * @returns {Placed}
 */
function sized(box, longest) {
  const letters = [...(box.name.length > longest ? (box.shortName ?? box.name) : box.name)];
  const label = (
    letters.length > longest ? [...letters.slice(0, 7), "…", ...letters.slice(8 - longest)] : letters
  ).join("");
  const width = Math.max(96, 24 + Math.max(8 * label.length, 6 * Math.min(box.detail.length, longest)));
  return { box, label, x: 0, y: 0, width, height: CELL.height };
}

/**
 * A curve from the side of one box to the facing side of another.
 * @param {Placed} from
 * @param {Placed} to
 * @param {boolean} isAcross whether it runs sideways
 */
function curve(from, to, isAcross) {
  const [axis, size] = /** @type {["x" | "y", "width" | "height"]} */ (isAcross ? ["x", "width"] : ["y", "height"]);
  const onward = Math.sign(to[axis] - from[axis]);
  const [start, end] = [from[axis] + (onward * from[size]) / 2, to[axis] - onward * (to[size] / 2 + CELL.arrow)];
  /** @type {(along: number, beside: Placed) => string} */
  const at = (along, beside) => (isAcross ? `${along},${beside.y}` : `${beside.x},${along}`);
  return `M${at(start, from)}C${at((start + end) / 2, from)} ${at((start + end) / 2, to)} ${at(end, to)}`;
}

/**
 * @param {Line[]} lines
 * @param {Placed[]} placed
 * @param {(from: Placed, to: Placed) => boolean} isAcross
 */
function curves(lines, placed, isAcross) {
  const places = new Map(placed.map((it) => [it.box, it]));
  return lines.flatMap((line) => {
    const [from, to] = [places.get(line.from), places.get(line.to)];
    return from && to && from !== to ? { line, path: curve(from, to, isAcross(from, to)) } : [];
  });
}

/**
 * @param {Overview} scene
 * @param {Drawing} drawing
 * @returns {Arrangement}
 */
function layered(scene, drawing) {
  return {
    placed: drawing.boxes.map((frame) => ({ ...frame, box: scene.boxes[frame.member] })),
    routed: drawing.lines.map(({ link, path }) => ({ line: scene.lines[link], path })),
  };
}

/**
 * The same boxes in rows, layer by layer, so that every name can be read at once.
 * @param {Overview} scene
 * @param {Placed[]} boxes
 * @param {Camera} camera
 * @returns {Arrangement}
 */
function tiled(scene, boxes, { room }) {
  const ordered = boxes.toSorted((a, b) => a.y - b.y || a.x - b.x);
  const [gap, step] = [2 * CELL.gap, CELL.height + 3 * CELL.gap];
  const length = ordered.reduce((sum, it) => sum + it.width + gap, 0);
  const width = Math.min(room.width / ZOOM.legible, 1.1 * Math.sqrt((length * step * room.width) / room.height));
  let [x, y] = [0, 0];
  const placed = ordered.map((it) => {
    if (x > 0 && x + it.width > width) [x, y] = [0, y + step];
    x += it.width + gap;
    return { ...it, x: x - gap - it.width / 2, y };
  });
  const routed = curves(
    scene.lines.filter((line) => !line.isHidden),
    placed,
    (from, to) => from.y === to.y,
  );
  routed.sort((a, b) => b.line.errors - a.line.errors || (b.line.count ?? 0) - (a.line.count ?? 0));
  return { placed, routed: routed.slice(0, MOST_TILED_LINES), isTiled: true };
}

/**
 * @param {Overview} scene
 * @param {Camera} camera
 * @returns {Arrangement}
 */
export function arrangeOverview(scene, camera) {
  const [rightwards, downwards] = scene.drawings.map((drawing) => layered(scene, drawing));
  if (rightwards.placed.length === 0) return rightwards;
  /** @param {Arrangement} it */
  const zoom = (it) => camera.zoomFor(extentOf(it.placed));
  const best = zoom(downwards) > DOWNWARD_HANDICAP * zoom(rightwards) ? downwards : rightwards;
  const isTooLarge = zoom(best) < LEAST_LAYERED_ZOOM || scene.drawings.some((it) => it.crowded);
  return isTooLarge ? tiled(scene, downwards.placed, camera) : best;
}

/**
 * How a close-up's two sides fill lanes that stand across its direction, and how many boxes that shows.
 * @param {Placed} centre
 * @param {Placed[][]} boxes
 * @param {{width: number, height: number}} room
 * @param {boolean} isAcross whether it runs sideways
 */
function planLanes(centre, boxes, room, isAcross) {
  const [depth, breadth] = isAcross
    ? [room.width - centre.width, room.height]
    : [room.height - centre.height, room.width];
  const sides = boxes.map((side) => {
    const width = Math.max(0, ...side.map((it) => it.width));
    const [along, beside] = (isAcross ? [width, CELL.height] : [CELL.height, width]).map((size) => size + CELL.gap);
    const perLane = Math.max(1, Math.floor((breadth + CELL.gap) / beside));
    return { boxes: side, width, along, beside, perLane, lanes: Math.ceil(side.length / perLane) };
  });
  const fits = () =>
    sides.reduce((sum, it) => sum + (it.lanes && it.lanes * it.along + CELL.between - CELL.gap), 0) <= depth;
  const deeper = () => sides[sides[0].lanes > sides[1].lanes ? 0 : 1];
  while (!fits() && deeper().lanes > 1) deeper().lanes--;
  const shown = sides.reduce((sum, it) => sum + Math.min(it.boxes.length, it.lanes * it.perLane), 0);
  return { isAcross, sides, shown: fits() ? shown : 0 };
}

/**
 * One box between those that lead to it and those that it leads to, in as many lanes as stay legible.
 * @param {CloseUp} scene
 * @param {Camera} camera
 * @returns {Arrangement}
 */
export function arrangeCloseUp(scene, camera) {
  const room = { width: camera.room.width / ZOOM.legible, height: camera.room.height / ZOOM.legible };
  const longest = room.width < NARROW ? SHORT_LABEL : LONGEST_LABEL;
  const centre = sized(scene.centre, LONGEST_LABEL);
  const boxes = [scene.before, scene.after].map((side) => side.map((box) => sized(box, longest)));
  const [across, down] = [true, false].map((isAcross) => planLanes(centre, boxes, room, isAcross));
  const { isAcross, sides } = across.shown > 0 && across.shown >= down.shown ? across : down;

  const placed = sides.flatMap((side, at) => {
    const [total, places] = [
      side.boxes.length + scene.leftOut[at],
      Math.min(side.boxes.length, side.lanes * side.perLane),
    ];
    const kept = side.boxes.slice(0, places < total ? places - 1 : total);
    const rest = { name: count(total - kept.length, "more", "more"), detail: "in the panel", tone: "rest", errors: 0 };
    if (kept.length < total) kept.push(sized(rest, longest));
    const perLane = Math.ceil(kept.length / side.lanes);
    const start = centre[isAcross ? "width" : "height"] / 2 + CELL.between - CELL.gap / 2;
    return kept.map((it, position) => {
      const lane = Math.floor(position / perLane);
      const out = (at === 0 ? -1 : 1) * (start + (lane + 0.5) * side.along);
      const aside = ((position % perLane) - (Math.min(perLane, kept.length - lane * perLane) - 1) / 2) * side.beside;
      return { ...it, width: side.width, x: isAcross ? out : aside, y: isAcross ? aside : out };
    });
  });
  return { placed: [centre, ...placed], routed: curves(scene.lines, [centre, ...placed], () => isAcross) };
}
