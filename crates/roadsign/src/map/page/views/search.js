// The results of a search. Sections are in the order of their best fits, so Enter opens the best.
import { homePicture } from "../graph/scenes.js";
import { edgesIn, files, isCode, isFunction, isType, nodes } from "../model/code.js";
import { data } from "../model/data.js";
import { filesIn } from "../model/packages.js";
import { parts } from "../model/system.js";
import { muted, row, section } from "../panel/elements.js";
import { fileRow, kindRow, lineRow, nodeRow, partRow, pathRow } from "../panel/rows.js";
import { filesEndingLike, findLines, nodeTerms, RANK, rankerOf, termsOf } from "../search/names.js";
import { findRequest } from "../search/requests.js";
import { distinct, grouped, lazy } from "../words.js";
import { guardNames } from "./guards.js";
import { tableRow } from "./table.js";

/** @import { CodeNode } from "../model/code.js" */
/** @import { Content } from "../panel/elements.js" */
/** @import { View } from "./index.js" */

const FIRST_RESULTS = 15;
/** Among at most this many exact fits, the most used comes first. */
const MOST_WEIGHED = 200;
const NODE_SECTIONS = new Map([
  ["route", "Routes"],
  ["client", "Senders"],
  ["producer", "Senders"],
  ["table", "Tables"],
  ["setting", "Settings"],
]);

const packagePaths = lazy(() =>
  distinct([...data.packages.withoutTests, ...data.packages.withTests].map(([path]) => path)),
);

/** @param {CodeNode} node */
const sectionOf = (node) =>
  NODE_SECTIONS.get(node.kind) ?? (isFunction(node) || isType(node) ? "Functions and types" : "Fields and constants");

/**
 * A section of the items that fit, with the rank of its best one.
 * @template {object} T
 * @param {string} title
 * @param {{item: T, rank: number}[]} ranked
 * @param {(item: T) => HTMLLIElement} toRow
 */
function results(title, ranked, toRow) {
  const fitting = ranked.filter((it) => it.rank < RANK.none).sort((a, b) => a.rank - b.rank);
  const best = fitting.find(({ item }) => !("test" in item && item.test)) ?? fitting.at(0);
  const draw = () =>
    section(
      title,
      fitting.map((it) => it.item),
      toRow,
      { first: FIRST_RESULTS },
    );
  return best ? [{ rank: best.rank, draw }] : [];
}

/**
 * @param {string} query
 * @param {ReturnType<typeof rankerOf>} rankOf
 */
function nodeResults(query, rankOf) {
  const ranked = nodeTerms().flatMap((terms, at) => {
    const rank = nodes[at].kind === "module" ? RANK.none : Math.min(...terms.map(rankOf));
    return rank < RANK.none ? { item: nodes[at], rank } : [];
  });
  const exact = ranked.filter((it) => it.rank <= RANK.qualified);
  for (const it of exact) {
    const uses = exact.length <= MOST_WEIGHED ? edgesIn(it.item).length : 0;
    // Fractions of a rank: the same letter case first, then what a person wrote, then what is used most.
    it.rank += (query.endsWith(it.item.name) ? 0 : 0.4) + (it.item.file.generated ? 0.2 : 0) + 0.1 / (1 + uses);
  }
  const sections = grouped(ranked, (it) => [sectionOf(it.item)]);
  /** @type {(title: string, toRow: (node: CodeNode) => HTMLLIElement, handicap?: number) => ReturnType<typeof results>} */
  const named = (title, toRow, handicap = 0) =>
    results(title, sections.get(title) ?? [], toRow).map((it) => ({ ...it, rank: it.rank + handicap }));
  return [
    ...named("Tables", tableRow, -0.1),
    ...named("Routes", nodeRow, -0.1),
    ...named("Functions and types", kindRow),
    ...named("Senders", nodeRow, 0.2),
    ...named("Settings", nodeRow),
    ...named("Fields and constants", kindRow, 0.6),
  ];
}

/** @param {string} query */
function nameResults(query) {
  const rankOf = rankerOf(query);
  const written = new Set(/^\S+\.\w+$/.test(query) ? filesEndingLike(query) : []);
  const rankedFiles = files.map((item) => {
    const rank = written.has(item) ? RANK.exact : Math.max(RANK.start, rankOf(termsOf(item.path, item.name)));
    return { item, rank: rank + (isCode(item) ? 0 : 0.5) };
  });
  const packages = packagePaths().map((path) => {
    const rank = rankOf(termsOf(query.endsWith("/") ? path : path.slice(0, -1), path.split("/").at(-2)));
    return { item: { path, test: rank < RANK.none && filesIn(path).every((file) => file.test) }, rank: rank + 0.55 };
  });
  const guards = guardNames().map((name) => ({ item: { name }, rank: rankOf(termsOf(name)) + 0.55 }));
  return [
    ...results(
      "Services and hosts",
      parts.map((item) => ({ item, rank: rankOf(termsOf(item.name)) })),
      partRow,
    ),
    ...nodeResults(query, rankOf),
    ...results("Files", rankedFiles, fileRow),
    ...results("Packages", packages, (it) => pathRow(it.path)),
    ...results("Guards", guards, ({ name }) => row({ at: `guard:${name}` }, name, "guard")),
  ];
}

/**
 * What a path, a URL or a `file:line` names. A line is shown even if it is a test's.
 * @param {string} query
 * @returns {Content[]}
 */
function placeResults(query) {
  const lines = findLines(query);
  // `shop/orders/Pricing.java` would fit `/orders/{id}` too.
  const isFile = lines.length > 0 || (/^[^\s:]+\.\w+$/.test(query) && filesEndingLike(query).some(isCode));
  const request = isFile ? undefined : findRequest(query);
  const about =
    request?.dropped &&
    `None has the whole path. These fit it without ${request.dropped}, which a gateway may take off.`;
  return [
    section("Lines", lines, ({ file, line }) => lineRow(file, line)),
    section("Routes that serve it", request?.routes ?? [], nodeRow, { about, first: FIRST_RESULTS }),
    section("Senders of such a request", request?.senders ?? [], nodeRow, { first: FIRST_RESULTS }),
  ].flat();
}

/**
 * @param {string} typed
 * @returns {View}
 */
export function searchView(typed) {
  const query = typed.trim().replace(/^(["'`])(.+)\1$/, "$2");
  const sections = [
    ...placeResults(query),
    ...nameResults(query)
      .sort((a, b) => a.rank - b.rank)
      .map((it) => it.draw()),
  ];
  const nothing = muted(
    "Nothing matches. The search takes names, files, file:line, paths and URLs. It does not look inside the source.",
  );
  return { title: `Search: ${query}`, content: sections.length > 0 ? sections : nothing, picture: homePicture() };
}
