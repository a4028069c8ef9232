// Finds the view at an address.
import { hashOf } from "../address.js";
import { homePicture } from "../graph/scenes.js";
import { files, isSymbol, nodes } from "../model/code.js";
import { filesIn, folderAt } from "../model/packages.js";
import { parts } from "../model/system.js";
import { anchor, element, paragraph } from "../panel/elements.js";
import { fileView } from "./file.js";
import { guardsView, guardView } from "./guards.js";
import { kindView, overviewView } from "./overview.js";
import { dependencyView, packageView } from "./package.js";
import { routeView } from "./route.js";
import { searchView } from "./search.js";
import { senderView } from "./sender.js";
import { linkView, partView } from "./service.js";
import { symbolView } from "./symbol.js";
import { storeView, tablesView } from "./table.js";
import { unlinkedView } from "./unlinked.js";

/** @import { Address } from "../address.js" */
/** @import { Picture } from "../graph/scenes.js" */
/** @import { Content } from "../panel/elements.js" */

/**
 * @typedef {object} View
 * @property {string} title the panel's heading
 * @property {string} [pageTitle] for the tab and the history, where the heading alone would not tell it apart
 * @property {Content} [above] the levels above it
 * @property {Content} content
 * @property {Picture} picture
 */

/** @type {Map<string, () => View>} */
const LISTS = new Map([
  ["", overviewView],
  ["unlinked", unlinkedView],
  ["routes", () => kindView("Routes", "route")],
  ["settings", () => kindView("Settings", "setting")],
  ["tables", tablesView],
  ["guards", guardsView],
]);

/** @param {string | undefined} at */
const partAt = (at) => parts.find((part) => part.address.at === at);

/**
 * The path in the address of a package or a file.
 * @param {string} at
 */
const pathIn = (at) => /^(?:package|file):(.*)$/s.exec(at)?.[1];

/** @param {Address} address */
function nodeView({ at, line }) {
  const node = nodes.find((it) => it.id === at);
  if (!node) return undefined;
  if (isSymbol(node)) return node.kind === "module" ? fileView(node.file, line) : symbolView(node, line);
  if (node.kind === "route") return routeView(node);
  return node.kind === "client" || node.kind === "producer" ? senderView(node) : storeView(node);
}

/**
 * @param {string} path
 * @param {Address} address
 */
function pathView(path, { at, to, line }) {
  if (to !== undefined) {
    const other = pathIn(to);
    return other && filesIn(path).length > 0 && filesIn(other).length > 0 ? dependencyView(path, other) : undefined;
  }
  const file = at.startsWith("file:") && files.find((it) => it.path === path);
  const folder = at.startsWith("package:") && folderAt(path.replace(/(?<=[^/])$/, "/"));
  return file ? fileView(file, line) : folder ? packageView(folder) : undefined;
}

/** @param {Address} address */
function knownView(address) {
  const { at, to, by } = address;
  const [part, path] = [partAt(at), pathIn(at)];
  if (path !== undefined) return pathView(path, address);
  if (part && to === undefined) return partView(part);
  const link = part?.linksOut.find((it) => it.to.address.at === to && it.kind === by);
  if (link) return linkView(link);
  if (to !== undefined && !partAt(to)) return undefined;
  return LISTS.get(at)?.() ?? guardView(at, partAt(to)) ?? nodeView(address);
}

/**
 * @param {Address} address
 * @returns {View}
 */
function unknownView(address) {
  const name = address.at.replace(/^\w+:/, "");
  const content = [
    paragraph(
      "Nothing in this map is at ",
      element("code", {}, hashOf(address)),
      ". It may have been renamed, moved or removed since the link was made.",
    ),
    paragraph(
      anchor({ at: "" }, "Go to the overview"),
      /^(file|package|service|host|topic|guard):./.test(address.at) && [
        ", or ",
        anchor({ at: "", q: name }, `search for ${name}`),
      ],
      ".",
    ),
  ];
  return { title: "Unknown link", content, picture: homePicture() };
}

/**
 * @param {Address} address
 * @returns {Promise<View>}
 */
export async function viewAt(address) {
  return address.q?.trim() ? searchView(address.q) : ((await knownView(address)) ?? unknownView(address));
}
