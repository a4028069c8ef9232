// One row for each thing that a list can hold. Every row is a link.
import { isShown } from "../address.js";
import { fileAddress, labelOf, lineAddress, nodeAddress, nodeAround, ownersOf } from "../model/code.js";
import { data } from "../model/data.js";
import { dependencyAddress, filesIn, isFolder, isPackage, linesIn, pathAddress, pathsTo } from "../model/packages.js";
import { serviceOf, services, shownMembers } from "../model/system.js";
import { isShared } from "../model/tables.js";
import { errorsAmong, errorsIn, targetOf, verdictOf } from "../model/verdicts.js";
import { count, joined, listed } from "../words.js";
import { anchor, badge, breakable, element, pathText, row } from "./elements.js";
import { quote } from "./listing.js";

/** @import { CodeFile, CodeNode } from "../model/code.js" */
/** @import { Dependency } from "../model/packages.js" */
/** @import { Link, Part } from "../model/system.js" */
/** @import { Content } from "./elements.js" */

/** @param {number} errors */
export const errorBadge = (errors) => errors > 0 && badge(count(errors, "error"), "error");

/** @param {Part} part */
export const partLink = (part) => anchor(part.address, part.name);

/**
 * What a part has or is, the most telling first.
 * @param {Part} part
 */
export function contentsOf(part) {
  if (part.kind !== "service") return [part.kind === "topic" ? "topic" : "outside"];
  /** @type {[{test: boolean}[], string][]} */
  const lists = [
    [part.routes, "route"],
    [part.senders, "sender"],
    [part.files, "file"],
  ];
  const counts = lists.flatMap(([all, noun]) => (all.some(isShown) ? count(all.filter(isShown).length, noun) : []));
  if (counts.length === 0) return [part.files.length > 0 ? "only tests" : "no source"];
  return part.isUnread ? [`not read: ${listed(part.unread)}`, ...counts] : counts;
}

/** @param {Part} part */
export function partRow(part) {
  const role = part.role !== "deployed" && part.role;
  const senders = part.kind !== "service" && count(part.linksIn.flatMap(shownMembers).length, "sender");
  return row(
    part.address,
    part.name,
    senders || contentsOf(part).join(", "),
    role && badge(role),
    errorBadge(errorsIn(part)),
  );
}

/** @param {Link} link */
export const linkName = (link) => `${link.from.name} → ${link.to.name}`;

/** @param {Link} link */
export const linkSize = (link) => count(shownMembers(link).length, link.from.kind === "topic" ? "listener" : link.kind);

/** @param {Link} link */
export const linkRow = (link) =>
  row(link.address, linkName(link), linkSize(link), errorBadge(errorsAmong(link.members)));

/**
 * Where something is. Among several services it names its own, and the one that a sender sends to.
 * @param {CodeFile} file
 * @param {number} line
 * @param {string} [target]
 */
export function whereabouts(file, line, target) {
  const service = services.length > 1 || target ? serviceOf(file)?.name : undefined;
  return [service && `${service}${target ? ` → ${target}` : ""} · `, pathText(file.path, line)];
}

/** @param {CodeNode} node */
export function badgesOf(node) {
  const verdict = verdictOf(node);
  return [
    verdict && badge(verdict.label, verdict.group),
    data.senders[node.at]?.fuzzy && badge("fuzzy"),
    node.kind === "table" && isShared(node) && badge("shared", "warning"),
    node.test && badge("test"),
  ];
}

/**
 * @param {CodeNode} node
 * @param {Content[]} badges
 */
export function nodeRow(node, ...badges) {
  const target = targetOf(node)?.name ?? data.senders[node.at]?.host ?? undefined;
  return row(
    nodeAddress(node),
    breakable(labelOf(node)),
    whereabouts(node.file, node.line, target),
    badges,
    badgesOf(node),
  );
}

/**
 * A node with its kind, for a list of several kinds.
 * @param {CodeNode} node
 */
export const kindRow = (node) => nodeRow(node, badge(node.kind));

/**
 * A line of a file with its text, under the name of what it is in.
 * @param {CodeFile} file
 * @param {number} line
 * @param {Content} [label] a badge
 * @param {string} [word] what the quoted text must show
 */
export function lineRow(file, line, label, word) {
  const node = nodeAround(file, line);
  const detail = [whereabouts(file, line), quote(file, line, word)];
  return row(
    lineAddress(file, line),
    node ? labelOf(node) : file.name,
    detail,
    label,
    (node ?? file).test && badge("test"),
  );
}

/**
 * A line below a row that has named its file.
 * @param {CodeFile} file
 * @param {number} line
 */
export function remarkRow(file, line, remark = "") {
  return row(lineAddress(file, line), undefined, [`${remark}line ${line}`, quote(file, line)]);
}

/** @param {CodeFile} file */
export function fileRow(file) {
  return row(
    fileAddress(file),
    file.name,
    pathText(file.path),
    file.unread && badge("not read"),
    file.test && badge("test"),
  );
}

/**
 * "12 files" and "3,400 lines" of a folder, or the lines of a file.
 * @param {string} path
 */
export function sizeOf(path) {
  const all = filesIn(path);
  const inside = all.some(isShown) ? all.filter(isShown) : all;
  const size = [count(inside.length, "file"), count(linesIn(inside), "line")].slice(isFolder(path) ? 0 : 1);
  return inside.every((file) => file.unread) ? ["not read", ...size] : size;
}

/**
 * A folder or a file, named from the folder `within`.
 * @param {string} path
 * @param {Content[]} badges
 */
export function pathRow(path, within = "", ...badges) {
  return row(pathAddress(path), pathText(path.slice(within.length) || data.title), joined(...sizeOf(path)), badges);
}

/**
 * @param {Dependency} dependency
 * @param {string} name
 */
export function dependencyRow(dependency, name) {
  const closes = dependency.closes && badge("closes a cycle", "warning");
  return row(dependencyAddress(dependency), pathText(name), `from ${count(dependency.files, "file")}`, closes);
}

/**
 * The way down to a path or a node: its service, its packages, its file and its owners.
 * @param {string} path
 * @param {CodeNode} [node]
 */
export function breadcrumbs(path, node) {
  const service = filesIn(path)[0] && serviceOf(filesIn(path)[0]);
  const isInService = service?.root != null && path.startsWith(service.root && `${service.root}/`);
  const above = pathsTo(path).filter((it) => (it === path ? node !== undefined : it === "" || isPackage(it)));
  const steps = [
    ...above.map((it, at) => anchor(pathAddress(it), it.slice(above[at - 1]?.length) || data.title)),
    ...(node ? ownersOf(node) : []).map((owner) => anchor(nodeAddress(owner), owner.name)),
  ];
  const inService = isInService && services.length > 1 && element("span", {}, "service ", partLink(service));
  return element("nav", { ariaLabel: "Levels above" }, steps, inService);
}
