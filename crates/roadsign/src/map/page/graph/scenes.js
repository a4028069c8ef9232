// What there is to draw, with no places yet: the system, a package, or one thing and its neighbours.
import { isShown, showsTests } from "../address.js";
import { isSymbol, labelOf, nodeAddress } from "../model/code.js";
import { data } from "../model/data.js";
import { dependenciesInside, dependencyAddress, isFolder, mainFolder, pathAddress } from "../model/packages.js";
import { hasSystem, links, linksWith, parts, serviceOf, shownMembers } from "../model/system.js";
import { errorsAmong, errorsIn } from "../model/verdicts.js";
import { contentsOf, linkSize, sizeOf } from "../panel/rows.js";
import { count, distinct } from "../words.js";

/** @import { Address } from "../address.js" */
/** @import { CodeNode } from "../model/code.js" */
/** @import { Drawing } from "../model/data.js" */
/** @import { Dependency, Folder } from "../model/packages.js" */
/** @import { Link, Part } from "../model/system.js" */

/**
 * @typedef {{address?: Address, name: string, shortName?: string, detail: string, tone?: string, errors: number,
 *   isHidden?: boolean}} Box
 * @typedef {{address?: Address, kind: string, size: string, count?: number, errors: number, isHidden?: boolean}} Stroke
 * @typedef {Stroke & {from: Box, to: Box}} Line
 * @typedef {{box: Box, stroke: Stroke}} Neighbour
 */

/**
 * @typedef {object} Overview
 * @property {string} caption
 * @property {Box[]} boxes as the drawings number them
 * @property {Line[]} lines
 * @property {Drawing[]} drawings
 * @property {Record<"box" | "line", [one: string, many: string]>} nouns
 */

/**
 * @typedef {object} CloseUp
 * @property {string} caption
 * @property {Box} centre
 * @property {Box[]} before
 * @property {Box[]} after
 * @property {number[]} leftOut how many more each side has
 * @property {Line[]} lines
 */

/** @typedef {{overview?: Overview, marked?: Address[], closeUp?: () => CloseUp}} Picture */

/** The most neighbours on one side of a close-up: of a service, and of anything smaller. */
const MOST_PARTS = 60;
const MOST_NEIGHBOURS = 14;

/** @type {Map<string, Overview>} */
const overviews = new Map();

/**
 * One object for each overview, by which the graph knows that it need not draw or move.
 * @param {string} key
 * @param {() => Overview} make
 */
function overviewOnce(key, make) {
  const overview = overviews.get(`${showsTests()} ${key}`) ?? make();
  overviews.set(`${showsTests()} ${key}`, overview);
  return overview;
}

/**
 * @param {Part} part
 * @returns {Box}
 */
function partBox(part) {
  const isQuiet = part.isUnread || !(part.routes.some(isShown) || part.senders.some(isShown));
  const tone = { host: "outside", outside: "outside", topic: "topic", service: isQuiet ? "quiet" : "" }[part.kind];
  return {
    address: part.address,
    name: part.name,
    detail: part.isUnread ? "not read" : contentsOf(part)[0],
    tone,
    errors: errorsIn(part),
  };
}

/**
 * @param {Link} link
 * @returns {Stroke}
 */
function linkStroke(link) {
  const errors = errorsAmong(link.members);
  const size = linkSize(link) + (errors > 0 ? `, ${count(errors, "error")}` : "");
  return { address: link.address, kind: link.kind, size, count: shownMembers(link).length, errors };
}

/** Hosts are drawn each for itself or all as one, never both. */
function foldedKind() {
  const [{ boxes }] = data.system.drawings[Number(showsTests())];
  return boxes.some((frame) => parts[frame.member].kind === "host") ? "outside" : "host";
}

function systemOverview() {
  return overviewOnce("system", () => {
    const [drawings, folded] = [data.system.drawings[Number(showsTests())], foldedKind()];
    const boxes = new Map(parts.map((part) => [part, { ...partBox(part), isHidden: true }]));
    /** @param {Part} part */
    const boxOf = (part) => /** @type {Box} */ (boxes.get(part));
    const lines = links.map((link) => {
      const isHidden = !isShown(link) || link.to.kind === folded;
      return { ...linkStroke(link), from: boxOf(link.from), to: boxOf(link.to), isHidden };
    });
    for (const line of lines.filter((it) => !it.isHidden)) line.from.isHidden = line.to.isHidden = false;
    const nouns = /** @type {Overview["nouns"]} */ ({ box: ["service", "services"], line: ["link", "links"] });
    return { caption: "Services and their links", boxes: [...boxes.values()], lines, drawings, nouns };
  });
}

/**
 * @param {string} path
 * @returns {Box}
 */
export function pathBox(path, name = path || data.title) {
  return { address: pathAddress(path), name, detail: sizeOf(path)[0], tone: isFolder(path) ? "" : "quiet", errors: 0 };
}

/**
 * @param {Dependency} dependency
 * @returns {Stroke}
 */
export function dependencyStroke(dependency) {
  const { files, closes } = dependency;
  return {
    address: dependencyAddress(dependency),
    kind: closes ? "closing" : "uses",
    size: `from ${count(files, "file")}`,
    count: files,
    errors: 0,
  };
}

/** @param {Folder} folder */
export function packageOverview(folder) {
  return overviewOnce(`package ${folder.path}`, () => {
    const boxes = folder.members.map((member) => pathBox(folder.path + member, member));
    for (const box of folder.cycles.flat().map((member) => boxes[member]))
      Object.assign(box, { tone: "cycle", detail: `↻ ${box.detail}` });
    const lines = dependenciesInside(folder).map((dependency, at) => {
      const [from, to] = folder.links[at];
      return { ...dependencyStroke(dependency), from: boxes[from], to: boxes[to] };
    });
    const nouns = /** @type {Overview["nouns"]} */ ({
      box: ["member", "members"],
      line: ["dependency", "dependencies"],
    });
    return { caption: `Inside ${folder.path || data.title}`, boxes, lines, drawings: folder.drawings, nouns };
  });
}

/**
 * What the map opens on: the system, or else the packages.
 * @returns {Picture}
 */
export function homePicture() {
  const folder = hasSystem ? undefined : mainFolder("");
  return { overview: folder ? packageOverview(folder) : systemOverview() };
}

/**
 * @param {string} caption
 * @param {Box} centre
 * @param {Neighbour[]} allBefore
 * @param {Neighbour[]} allAfter
 * @returns {CloseUp}
 */
export function closeUpOf(caption, centre, allBefore, allAfter, most = MOST_NEIGHBOURS) {
  const [before, after] = [allBefore.slice(0, most), allAfter.slice(0, most)];
  const lines = [
    ...before.map(({ box, stroke }) => ({ ...stroke, from: box, to: centre })),
    ...after.map(({ box, stroke }) => ({ ...stroke, from: centre, to: box })),
  ];
  const leftOut = [allBefore.length - before.length, allAfter.length - after.length];
  return { caption, centre, before: before.map((it) => it.box), after: after.map((it) => it.box), leftOut, lines };
}

/**
 * A part among its neighbours, or with just one of its links.
 * @param {Part} part
 * @param {Link} [only]
 * @returns {Picture}
 */
export function partPicture(part, only) {
  /** @type {(some: Link[], end: "from" | "to") => Neighbour[]} */
  const neighbours = (some, end) => {
    const drawn = some.filter(
      (link) => isShown(link) && link.from !== link.to && (end === "from" || link.to.kind !== foldedKind()),
    );
    const all = (only ? some.filter((link) => link === only && end === "to") : drawn).map((link) => ({
      box: partBox(link[end]),
      stroke: linkStroke(link),
    }));
    return all.sort((a, b) => b.stroke.errors - a.stroke.errors || (b.stroke.count ?? 0) - (a.stroke.count ?? 0));
  };
  const closeUp = () =>
    closeUpOf(
      "What reaches it, and what it sends to",
      partBox(part),
      neighbours(part.linksIn, "from"),
      neighbours(part.linksOut, "to"),
      MOST_PARTS,
    );
  return { overview: systemOverview(), marked: [part.address, ...(only ? [only.address] : [])], closeUp };
}

/**
 * @param {CodeNode} node
 * @returns {Box}
 */
function nodeBox(node) {
  const detail = isSymbol(node) ? node.file.name : `${node.kind} in ${serviceOf(node.file)?.name ?? node.file.name}`;
  const tone = isSymbol(node) ? "" : "endpoint";
  return {
    address: nodeAddress(node),
    name: labelOf(node),
    shortName: node.name,
    detail,
    tone,
    errors: errorsAmong([node]),
  };
}

/**
 * @param {string} caption
 * @param {CodeNode} node
 * @param {CodeNode[]} before
 * @param {CodeNode[]} after
 * @returns {Picture}
 */
export function nodePicture(caption, node, before, after) {
  /** @type {(others: CodeNode[], size: string) => Neighbour[]} */
  const neighbours = (others, size) => {
    const shown = distinct(others).filter((other) => other !== node && isShown(other));
    shown.sort((a, b) => +a.file.generated - +b.file.generated);
    return shown.map((other) => ({ box: nodeBox(other), stroke: { kind: "uses", size, errors: 0 } }));
  };
  return {
    closeUp: () =>
      closeUpOf(caption, nodeBox(node), neighbours(before, "leads to it"), neighbours(after, "follows from it")),
  };
}

/**
 * A flow's way through the system, where it crosses from one service to another. Else its close-up.
 * @param {Picture} closeUp
 * @param {CodeNode} node
 * @param {(link: Link) => boolean} isOnTheWay
 * @param {CodeNode[]} senders
 * @returns {Picture}
 */
export function flowPicture(closeUp, node, isOnTheWay, senders) {
  const crossed = distinct(senders.filter(isShown).flatMap(linksWith)).filter(
    (link) => link.from !== link.to && link.to.kind !== foldedKind() && isOnTheWay(link),
  );
  const service = serviceOf(node.file);
  if (!hasSystem || !service || crossed.length < 2) return closeUp;
  return { ...closeUp, overview: systemOverview(), marked: [service.address, ...crossed.map((link) => link.address)] };
}
