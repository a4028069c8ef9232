// A file: what it declares, what it depends on, and its source.
import { isShown } from "../address.js";
import { closeUpOf, dependencyStroke, pathBox } from "../graph/scenes.js";
import { isCode, isFunction, isSymbol, isType, nodes } from "../model/code.js";
import { dependencyEdges } from "../model/packages.js";
import { muted, paragraph, section } from "../panel/elements.js";
import { excerpt, listing } from "../panel/listing.js";
import { breadcrumbs, fileRow, kindRow } from "../panel/rows.js";
import { count, distinct, joined } from "../words.js";

/** @import { Neighbour } from "../graph/scenes.js" */
/** @import { CodeFile } from "../model/code.js" */
/** @import { View } from "./index.js" */

/** @param {CodeFile} file */
function whyUnread({ unread }) {
  if (unread === "skipped") return "This file was skipped: roadsign status says why.";
  return `${unread} is not read, so this file has no functions here, and what it calls or serves is missing.`;
}

/**
 * @param {CodeFile} file
 * @param {number | undefined} line
 */
function fileSource(file, line) {
  if (file.nodes[0]?.kind === "module") {
    const mark = line && line <= file.lines ? line : undefined;
    return listing("Source", file, { first: 1, last: file.lines, mark });
  }
  const isQuoted = file.held === "lines" && line !== undefined;
  return isQuoted
    ? excerpt("Line", { file, line, last: line })
    : muted("Its text is not in this map, which holds only the source that was read.");
}

/**
 * @param {CodeFile} file
 * @param {number | undefined} line
 * @returns {Promise<View>}
 */
export async function fileView(file, line) {
  const isTopLevel = (/** @type {number | null} */ parent) => parent === null || !isFunction(nodes[parent]);
  const symbols = file.nodes.filter((node) => isSymbol(node) && node.kind !== "module" && isTopLevel(node.parent));
  const uses = distinct(
    dependencyEdges(file.path, "out")
      .filter((edge) => file.test || isShown(edge.from))
      .map((edge) => edge.to.file),
  );
  const users = distinct(dependencyEdges(file.path, "in").map((edge) => edge.from.file));
  const source = await fileSource(file, line);
  const content = [
    muted(
      joined(
        "file",
        file.lines > 0 && count(file.lines, "line"),
        file.test && "test code",
        file.generated && "generated",
      ),
    ),
    file.unread && paragraph(whyUnread(file)),
    line && line > file.lines && file.lines > 0 && paragraph(`It has no line ${line}.`),
    line && source,
    section(
      "Routes, senders and data",
      file.nodes.filter((node) => !isSymbol(node)),
      kindRow,
      { first: 10 },
    ),
    section(
      "Functions and types",
      symbols.filter((node) => isFunction(node) || isType(node)),
      kindRow,
      { first: 20 },
    ),
    !line && source,
    section("Uses", uses, fileRow, { first: 10 }),
    section("Used by", users, fileRow, { first: 10 }),
    section(
      "Fields and constants",
      symbols.filter((node) => !isFunction(node) && !isType(node)),
      kindRow,
      { first: 10 },
    ),
  ];
  /** @type {(others: CodeFile[], isUser: boolean) => Neighbour[]} */
  const neighbours = (others, isUser) =>
    others.filter(isShown).map(({ path, name }) => {
      const dependency = isUser ? { from: path, to: file.path, files: 1 } : { from: file.path, to: path, files: 1 };
      const box = { ...pathBox(path, name), detail: path.split("/").slice(-3, -1).join("/") };
      return { box, stroke: { ...dependencyStroke(dependency), count: undefined } };
    });
  const centre = { ...pathBox(file.path, file.name), ...(!isCode(file) && { detail: "not code" }) };
  const closeUp = () =>
    closeUpOf(
      "The files that use it, and those that it uses",
      centre,
      neighbours(users, true),
      neighbours(uses, false),
    );
  return { title: file.name, pageTitle: file.path, above: breadcrumbs(file.path), content, picture: { closeUp } };
}
