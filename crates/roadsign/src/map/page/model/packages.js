// Folders as packages, and how they and their files depend on each other. A folder's path ends in a
// slash, and the root's is empty.
import { isShown, showsTests } from "../address.js";
import { grouped, lazy } from "../words.js";
import { edgesIn, edgesOut, files, isCode } from "./code.js";
import { data } from "./data.js";

/** @import { Address } from "../address.js" */
/** @import { CodeFile, Edge } from "./code.js" */
/** @import { FolderRow } from "./data.js" */

/** @typedef {FolderRow & {path: string}} Folder */
/** @typedef {{from: string, to: string, files: number, closes?: boolean}} Dependency */

/** A folder with no more dependencies than this is passed over if one member holds most of it. */
const FEW_DEPENDENCIES = 4;

const codeFolders = new Map(data.packages.withoutTests);
const allFolders = new Map([...codeFolders, ...data.packages.withTests]);

/** @param {string} path */
export const isFolder = (path) => path === "" || path.endsWith("/");

/**
 * The root, each folder on the way to a path, and the path itself.
 * @param {string} path
 */
export function pathsTo(path) {
  const ends = [...path.matchAll(/\/|[^/]$/g)].map((found) => found.index + 1);
  return [0, ...ends].map((end) => path.slice(0, end));
}

const filesByPath = lazy(() => grouped(files.filter(isCode), (file) => pathsTo(file.path)));

/**
 * The code in a folder, or the one file at a path.
 * @param {string} path
 */
export const filesIn = (path) => filesByPath().get(path) ?? [];

/** @param {CodeFile[]} some */
export const linesIn = (some) => some.reduce((sum, file) => sum + file.lines, 0);

/**
 * @param {string} path of a folder or a file
 * @returns {Address}
 */
export const pathAddress = (path) => ({ at: `${isFolder(path) ? "package" : "file"}:${path}` });

/**
 * @param {{from: string, to: string}} dependency
 * @returns {Address}
 */
export const dependencyAddress = ({ from, to }) => ({ at: pathAddress(from).at, to: pathAddress(to).at });

/**
 * Whether a folder holds more than just one other.
 * @param {string} path
 */
export const isPackage = (path) => (showsTests() ? allFolders : codeFolders).has(path);

/**
 * The package at a path, or the first below it. One of nothing but tests is found too.
 * @param {string} path
 * @returns {Folder | undefined}
 */
export function folderAt(path) {
  for (const folders of showsTests() ? [allFolders] : [codeFolders, allFolders]) {
    const below = folders.has(path) ? [path] : [...folders.keys()].filter((it) => it.startsWith(path));
    const [nearest] = below.sort((a, b) => a.length - b.length);
    const row = folders.get(nearest);
    if (row) return { ...row, path: nearest };
  }
  return undefined;
}

/**
 * The package at which the structure below a path starts: `django/`, not the root with its scripts.
 * @param {string} path
 * @returns {Folder | undefined}
 */
export function mainFolder(path) {
  const folder = folderAt(path);
  if (!folder || folder.links.length > FEW_DEPENDENCIES) return folder;
  /** @param {string} inner */
  const size = (inner) => linesIn(filesIn(inner).filter((file) => !file.test));
  const most = (3 / 4) * size(folder.path);
  const main = folder.members.find((it) => isFolder(it) && size(folder.path + it) > most);
  return main ? mainFolder(folder.path + main) : folder;
}

/**
 * The dependencies between a package's own members.
 * @param {Folder} folder
 * @returns {Dependency[]}
 */
export function dependenciesInside({ path, members, links }) {
  return links.map(([from, to, files, closes]) => ({
    from: path + members[from],
    to: path + members[to],
    files,
    closes,
  }));
}

/**
 * The edges by which the code at a path depends on other code, or other code on it.
 * @param {string} path
 * @param {"out" | "in"} direction
 */
export function dependencyEdges(path, direction) {
  const inside = new Set(filesIn(path));
  /** @param {Edge} edge */
  const crosses = ({ from, to, isDependency }) => isDependency && inside.has(from.file) !== inside.has(to.file);
  const edgesAt = direction === "out" ? edgesOut : edgesIn;
  return [...inside].flatMap((file) => file.nodes.flatMap((node) => edgesAt(node).filter(crosses)));
}

/**
 * What a package uses outside itself, or what uses it, the heaviest first. Each other file is
 * counted under the folder in which its path parts from the package's.
 * @param {string} path
 * @param {"out" | "in"} direction
 * @returns {Dependency[]}
 */
export function dependenciesAround(path, direction) {
  const edges = dependencyEdges(path, direction).filter((edge) => isShown(edge.from) && isShown(edge.to));
  const byFile = grouped(edges, (edge) => [direction === "out" ? edge.to.file : edge.from.file]);
  const byOther = grouped(byFile, ([file]) =>
    pathsTo(file.path)
      .filter((it) => !path.startsWith(it))
      .slice(0, 1),
  );
  const all = [...byOther].map(([other, each]) => {
    const users = new Set(each.flatMap(([, some]) => some.map((edge) => edge.from.file)));
    return direction === "out"
      ? { from: path, to: other, files: users.size }
      : { from: other, to: path, files: users.size };
  });
  return all.sort((a, b) => b.files - a.files);
}
