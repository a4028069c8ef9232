// The files, the nodes and the edges between them, as objects that refer to each other.
import { distinct, grouped, lazy } from "../words.js";
import { data } from "./data.js";

/** @import { Address } from "../address.js" */
/** @import { FileRow } from "./data.js" */

/** @typedef {Omit<FileRow, "nodes"> & {at: number, name: string, nodes: CodeNode[]}} CodeFile */

/**
 * @typedef {object} CodeNode
 * @property {number} at its position, by which `data` has the rest of a route, a sender or a table
 * @property {string} id
 * @property {string} name
 * @property {string} kind a symbol's kind, or else the node's
 * @property {CodeFile} file
 * @property {number} first its first line, with any doc and decorators
 * @property {number} line that of its name
 * @property {number} last
 * @property {number | null} parent
 * @property {boolean} test
 */

/**
 * @typedef {object} Edge
 * @property {CodeNode} from
 * @property {CodeNode} to
 * @property {string} type
 * @property {number} line in the file of `from`
 * @property {boolean} isDependency whether it makes one file depend on another
 * @property {boolean} isFuzzy
 */

const TYPE_KINDS = ["class", "interface", "enum", "type"];
const FUNCTION_KINDS = ["function", "method", "constructor"];

/** @type {CodeNode[]} */
export const nodes = [];

export const files = data.files.map((row, at) => {
  /** @type {CodeFile} */
  const file = { ...row, at, name: row.path.slice(row.path.lastIndexOf("/") + 1), nodes: [] };
  for (const [id, name, kind, first, line, last, parent, test] of data.nodes.slice(
    nodes.length,
    nodes.length + row.nodes,
  )) {
    const node = { at: nodes.length, id, name, kind, file, first, line, last, parent, test };
    nodes.push(node);
    file.nodes.push(node);
  }
  return file;
});

/** @param {CodeNode} node */
export const isType = (node) => TYPE_KINDS.includes(node.kind);
/** @param {CodeNode} node */
export const isFunction = (node) => FUNCTION_KINDS.includes(node.kind);
/** @param {CodeNode} node */
export const isSymbol = (node) => node.id.startsWith("sym:");
/** @param {CodeFile} file */
export const isCode = (file) => file.unread !== null || file.nodes[0]?.kind === "module";

/** @param {number[]} positions */
export const nodesAt = (positions) => positions.map((at) => nodes[at]);

/** @param {string[]} kinds */
export const nodesOfKind = (...kinds) => nodes.filter((node) => kinds.includes(node.kind));

/**
 * The types and functions that a node is declared in, the outermost first.
 * @param {CodeNode} node
 */
export function ownersOf(node) {
  const owners = [];
  for (let at = node.parent; at !== null && nodes[at].kind !== "module" && owners.length < 20; at = nodes[at].parent) {
    owners.unshift(nodes[at]);
  }
  return owners;
}

/**
 * A node's name within its file, such as `Cart.total`.
 * @param {CodeNode} node
 */
export const labelOf = (node) => [...ownersOf(node), node].map((it) => it.name).join(".");

const membersByParent = lazy(() => grouped(nodes, (node) => [node.parent]));

/** @param {CodeNode} node */
export const membersOf = (node) => membersByParent().get(node.at) ?? [];

/**
 * @param {CodeFile} file
 * @param {number} [line]
 * @returns {Address}
 */
export const fileAddress = (file, line) => ({ at: `file:${file.path}`, line });

/**
 * @param {CodeNode} node
 * @param {number} [line]
 * @returns {Address}
 */
export const nodeAddress = (node, line) =>
  node.kind === "module" ? fileAddress(node.file, line) : { at: node.id, line };

/**
 * The innermost function or type around a line, or else whatever else is declared there.
 * @param {CodeFile} file
 * @param {number} line
 */
export function nodeAround(file, line) {
  const around = file.nodes.filter((it) => it.kind !== "module" && it.first <= line && line <= it.last);
  return around.findLast((it) => isFunction(it) || isType(it)) ?? around.at(0);
}

/**
 * The view that shows a line.
 * @param {CodeFile} file
 * @param {number} line
 */
export function lineAddress(file, line) {
  const node = nodeAround(file, line);
  return node ? nodeAddress(node, line) : fileAddress(file, line);
}

/**
 * Chains the edges by one of their ends, since a list for each node would take far longer to make.
 * @param {number[]} ends
 */
function chained(ends) {
  const [firsts, nexts] = [new Int32Array(nodes.length).fill(-1), new Int32Array(ends.length)];
  for (let edge = ends.length - 1; edge >= 0; edge--) {
    nexts[edge] = firsts[ends[edge]];
    firsts[ends[edge]] = edge;
  }
  /**
   * A node's edges of some types, or of all.
   * @param {CodeNode} node
   * @param {string[]} wanted
   */
  return (node, ...wanted) => {
    const { types, from, to, line, code } = data.edges;
    /** @type {Edge[]} */
    const edges = [];
    for (let at = firsts[node.at]; at >= 0; at = nexts[at]) {
      const [type, isDependency, isFuzzy] = [types[code[at] >> 2], (code[at] & 2) > 0, (code[at] & 1) > 0];
      if (wanted.length > 0 && !wanted.includes(type)) continue;
      edges.push({ from: nodes[from[at]], to: nodes[to[at]], type, line: line[at], isDependency, isFuzzy });
    }
    return edges;
  };
}

export const edgesOut = chained(data.edges.from);
export const edgesIn = chained(data.edges.to);

/**
 * The nodes that edges of some types lead to from a node.
 * @param {CodeNode} node
 * @param {string[]} types
 */
export const targetsOf = (node, ...types) => distinct(edgesOut(node, ...types).map((edge) => edge.to));

/**
 * The nodes that edges of some types come from.
 * @param {CodeNode} node
 * @param {string[]} types
 */
export const originsOf = (node, ...types) => distinct(edgesIn(node, ...types).map((edge) => edge.from));

/**
 * All that a type inherits from, the nearest first.
 * @param {CodeNode} type
 */
export function basesOf(type) {
  const lineage = new Set([type]);
  for (const each of lineage) targetsOf(each, "EXTENDS", "IMPLEMENTS").forEach((base) => lineage.add(base));
  return [...lineage].slice(1);
}
