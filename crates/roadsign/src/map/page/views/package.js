// A package, and a dependency of one package or file on another.
import { isShown } from "../address.js";
import { closeUpOf, dependencyStroke, packageOverview, pathBox } from "../graph/scenes.js";
import { labelOf } from "../model/code.js";
import { data } from "../model/data.js";
import {
  dependenciesAround,
  dependenciesInside,
  dependencyEdges,
  filesIn,
  folderAt,
  pathAddress,
  pathsTo,
} from "../model/packages.js";
import { anchor, badge, element, muted, nested, paragraph, section } from "../panel/elements.js";
import { breadcrumbs, dependencyRow, fileRow, nodeRow, pathRow, remarkRow, sizeOf } from "../panel/rows.js";
import { count, distinct, grouped, joined, listed } from "../words.js";

/** @import { CodeFile, Edge } from "../model/code.js" */
/** @import { Dependency, Folder } from "../model/packages.js" */
/** @import { View } from "./index.js" */

/** How many of a file's lines show that it depends on something. */
const FEW_LINES = 2;

/**
 * What a package holds, and how that hangs together.
 * @param {Folder} folder
 */
export function packageSections(folder) {
  const { path, members, cycles } = folder;
  const inCycle = new Set(cycles.flat());
  const dependencies = dependenciesInside(folder).sort((a, b) => b.files - a.files);
  /** @param {Dependency} it */
  const innerRow = (it) => dependencyRow(it, `${it.from.slice(path.length)} → ${it.to.slice(path.length)}`);
  const rows = members
    .map((member, at) => ({ member, at }))
    .sort((a, b) => +b.member.endsWith("/") - +a.member.endsWith("/"));
  const groups = cycles.map(
    (cycle) =>
      `${listed(
        cycle.map((at) => members[at]),
        5,
      )} all lead to each other.`,
  );
  const about = `${groups.slice(0, 3).join(" ")} ${groups.length > 3 ? `So do ${count(groups.length - 3, "more group")}. ` : ""}Without these dependencies no cycle is left:`;
  return [
    section(
      "Inside",
      rows,
      (it) => pathRow(path + it.member, path, inCycle.has(it.at) && badge("in a cycle", "warning")),
      { first: 30 },
    ),
    section(
      "Closing a cycle",
      dependencies.filter((it) => it.closes),
      innerRow,
      { about, first: 10 },
    ),
    section("Dependencies inside", dependencies, innerRow, { first: 10 }),
  ];
}

/**
 * What a package or a file uses outside itself, and what uses it.
 * @param {string} path
 */
function aroundSections(path) {
  return [
    section("Uses", dependenciesAround(path, "out"), (it) => dependencyRow(it, it.to), { first: 10 }),
    section("Used by", dependenciesAround(path, "in"), (it) => dependencyRow(it, it.from), { first: 10 }),
  ];
}

/**
 * @param {Folder} folder
 * @returns {View}
 */
export function packageView(folder) {
  const routes = filesIn(folder.path).flatMap((file) => file.nodes.filter((node) => node.kind === "route"));
  const content = [
    muted(joined("package", ...sizeOf(folder.path))),
    packageSections(folder),
    aroundSections(folder.path),
    section("Routes", routes, nodeRow, { first: 10 }),
  ];
  return {
    title: folder.path || data.title,
    above: breadcrumbs(folder.path),
    content,
    picture: { overview: packageOverview(folder) },
  };
}

/** @param {{file: CodeFile, edges: Edge[]}} user */
function userRow({ file, edges }) {
  const lines = distinct(edges.map((edge) => edge.line)).sort((a, b) => a - b);
  const item = fileRow(file);
  item.firstElementChild?.append(element("small", {}, `uses ${listed(edges.map((edge) => labelOf(edge.to)))}`));
  return nested(
    item,
    lines.slice(0, FEW_LINES).map((line) => remarkRow(file, line)),
  );
}

/**
 * @param {string} from
 * @param {string} to
 * @returns {View}
 */
export function dependencyView(from, to) {
  const used = new Set(filesIn(to));
  const edges = dependencyEdges(from, "out").filter((edge) => used.has(edge.to.file));
  const users = [...grouped(edges, (edge) => [edge.from.file])].map(([file, own]) => {
    return { file, edges: own, test: own.every((edge) => edge.from.test || edge.to.test) };
  });
  const folder = folderAt(pathsTo(from).findLast((it) => to.startsWith(it)) ?? "");
  const known = folder && dependenciesInside(folder).find((it) => it.from === from && it.to === to);
  const dependency = known ?? { from, to, files: users.filter(isShown).length };
  const content = [
    muted(
      anchor(pathAddress(from), from),
      users.length > 0 ? " depends on " : " does not depend on ",
      anchor(pathAddress(to), to),
      ".",
    ),
    known?.closes && paragraph("This closes a cycle: heavier dependencies lead back the other way."),
    section("Files that depend on it", users, userRow),
  ];
  const stroke = dependencyStroke(dependency);
  const closeUp = () =>
    closeUpOf("One dependency", pathBox(from), [], users.length > 0 ? [{ box: pathBox(to), stroke }] : []);
  const picture = { overview: folder && packageOverview(folder), marked: stroke.address && [stroke.address], closeUp };
  return { title: `${from} → ${to}`, above: breadcrumbs(from), content, picture };
}
