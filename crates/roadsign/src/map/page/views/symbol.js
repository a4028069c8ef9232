// A function, a type or any other symbol: its source, what leads to it, and what it leads to.
import { nodePicture } from "../graph/scenes.js";
import {
  edgesIn,
  edgesOut,
  files,
  isFunction,
  isType,
  labelOf,
  membersOf,
  nodeAddress,
  nodes,
  originsOf,
  targetsOf,
} from "../model/code.js";
import { data, otherCallers } from "../model/data.js";
import { allTables } from "../model/tables.js";
import { badge, element, heading, muted, row, section } from "../panel/elements.js";
import { listing, quote } from "../panel/listing.js";
import { badgesOf, breadcrumbs, kindRow, lineRow, nodeRow, whereabouts } from "../panel/rows.js";
import { count, grouped, joined } from "../words.js";
import { verdictNotice } from "./unlinked.js";

/** @import { CodeNode, Edge } from "../model/code.js" */
/** @import { View } from "./index.js" */

/** @typedef {{node: CodeNode, edges: Edge[], test: boolean}} Related */

/** What a badge says of an edge that is no plain call. */
const EDGE_WORDS = new Map([
  ["REFERENCES", "names it"],
  ["INJECTS", "injected"],
  ["READS", "reads"],
  ["WRITES", "writes"],
]);

/**
 * The nodes at one end of some edges, each with its own.
 * @param {Edge[]} edges
 * @param {"from" | "to"} end
 * @returns {Related[]}
 */
export function relatedBy(edges, end) {
  const inOrder = edges.toSorted((a, b) => a.from.file.at - b.from.file.at || a.line - b.line);
  return [...grouped(inOrder, (edge) => [edge[end]])].map(([node, own]) => ({ node, edges: own, test: node.test }));
}

/** @param {Edge[]} edges */
function edgeBadges(edges) {
  const word = EDGE_WORDS.get((edges.find((edge) => ["CALLS", "WRITES"].includes(edge.type)) ?? edges[0]).type);
  const lines = new Set(edges.map((edge) => edge.line)).size;
  return [
    word && badge(word),
    lines > 1 && badge(count(lines, "line")),
    edges.every((edge) => edge.isFuzzy) && badge("fuzzy"),
  ];
}

/**
 * Something that uses a node. It opens at the line that does.
 * @param {Related} user
 */
export function callerRow({ node, edges }) {
  const { line, to } = edges.find((edge) => edge.type === "CALLS") ?? edges[0];
  return row(
    nodeAddress(node, line),
    labelOf(node),
    [whereabouts(node.file, line), quote(node.file, line, to.name)],
    edgeBadges(edges),
    badgesOf(node),
  );
}

/**
 * @param {CodeNode} symbol
 * @param {boolean} hasCallers
 */
async function possibleSection(symbol, hasCallers) {
  const { first = [], total = 0, unjudged = 0 } = (await otherCallers()).possible[symbol.at] ?? {};
  const rest = (total > first.length || unjudged > 0) && [
    unjudged > 0 && ` ${count(unjudged, "more line")} with this name ${unjudged === 1 ? "was" : "were"} not looked at.`,
    " All of them: ",
    element("code", {}, `roadsign callers ${symbol.id} --possible`),
  ];
  const lines = first.map(([file, line, reason]) => ({ file: files[file], line, reason, test: files[file].test }));
  const about = ["Lines with this name that could be neither linked nor ruled out, the likeliest first.", rest];
  if (lines.length > 0)
    return section("Possible callers", lines, (it) => lineRow(it.file, it.line, badge(it.reason), symbol.name), {
      about,
      total,
      first: 10,
    });
  return [
    heading("Possible callers (0)"),
    muted(
      rest
        ? ["None was found near it.", rest]
        : `No ${hasCallers ? "other " : ""}line that was searched can use it by name.`,
    ),
  ];
}

/**
 * The calls of what a method overrides, or of a class's constructors.
 * @param {CodeNode} symbol
 */
async function indirectCalls(symbol) {
  const { first = [], total = 0 } = (await otherCallers()).indirect[symbol.at] ?? {};
  return {
    total,
    calls: first.map(([at, line, named]) => ({ node: nodes[at], line, named: nodes[named], test: nodes[at].test })),
  };
}

/**
 * @param {CodeNode} symbol
 * @param {number | undefined} line
 * @returns {Promise<View>}
 */
export async function symbolView(symbol, line) {
  const { file, first, last } = symbol;
  const callers = relatedBy(edgesIn(symbol, "CALLS", "REFERENCES", "INJECTS"), "from");
  const named = edgesOut(symbol, "CALLS", "REFERENCES", "INJECTS");
  const callees = relatedBy(
    named.filter((edge) => edge.type === "CALLS" || isFunction(edge.to)),
    "to",
  );
  const called = new Set(callees.map((it) => it.node));
  const others = relatedBy(
    named.filter((edge) => !called.has(edge.to)),
    "to",
  );
  const [routes, senders] = [targetsOf(symbol, "EXPOSES"), targetsOf(symbol, "DECLARES_CLIENT", "DECLARES_PRODUCER")];
  const stores = relatedBy(edgesOut(symbol, "READS", "WRITES"), "to");
  const [bases, heirs] = [
    targetsOf(symbol, "OVERRIDES", "EXTENDS", "IMPLEMENTS"),
    originsOf(symbol, "OVERRIDES", "EXTENDS", "IMPLEMENTS"),
  ];
  const indirect = await indirectCalls(symbol);
  /** @param {Related} it */
  const calleeRow = ({ node, edges }) => nodeRow(node, edges[0].type !== "REFERENCES" && edgeBadges(edges));
  const [callersTitle, hasSearch] = [isFunction(symbol) ? "Callers" : "Used by", isFunction(symbol) || isType(symbol)];
  const mark = line && first <= line && line <= last ? line : symbol.line;
  const content = [
    muted(joined(symbol.kind, symbol.test && "test code", file.generated && "generated")),
    verdictNotice(symbol),
    section("Handles", routes, nodeRow, { first: 5 }),
    section(
      "Model of",
      allTables.filter((table) => data.stores[table.at].models.includes(symbol.at)),
      nodeRow,
    ),
    await listing("Source", file, { first, last, mark, most: isType(symbol) ? 15 : 30 }),
    isType(symbol) && section("Members", membersOf(symbol), kindRow, { first: 20 }),
    callers.length > 0 ? section(callersTitle, callers, callerRow, { first: 10 }) : heading(`${callersTitle} (0)`),
    section(
      isType(symbol) ? "Callers of its constructors" : "Callers by dispatch",
      indirect.calls,
      (it) => lineRow(it.node.file, it.line, badge(`as ${labelOf(it.named)}`), it.named.name),
      { total: indirect.total, first: 10 },
    ),
    hasSearch && (await possibleSection(symbol, callers.length + indirect.total > 0)),
    section("Callees", callees, calleeRow, { first: 20 }),
    section("Sends", senders, nodeRow, { first: 10 }),
    section("Tables and settings", stores, calleeRow, { first: 10 }),
    section(isType(symbol) ? "Inherits from" : "Overrides", bases, nodeRow, {
      about: !isType(symbol) && "What reads or passes on one of these may reach it too.",
    }),
    section(isType(symbol) ? "Inherited by" : "Overridden by", heirs, nodeRow, { first: 10 }),
    !isType(symbol) && section("Declares", membersOf(symbol), kindRow, { first: 10 }),
    section("Also names", others, (it) => kindRow(it.node), { first: 5 }),
  ];
  const before = [...routes, ...callers.map((it) => it.node), ...indirect.calls.map((it) => it.node)];
  const after = [
    ...senders,
    ...stores.map((it) => it.node),
    ...callees.map((it) => it.node),
    ...(isType(symbol) ? bases : heirs),
  ];
  const picture = nodePicture(
    "What leads to it, and what it leads to",
    symbol,
    isType(symbol) ? [...heirs, ...before] : before,
    after,
  );
  return {
    title: labelOf(symbol),
    pageTitle: `${labelOf(symbol)} in ${file.name}`,
    above: breadcrumbs(file.path, symbol),
    content,
    picture,
  };
}
