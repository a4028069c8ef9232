// A table or a setting with the code that touches it, and the list of all tables.
import { homePicture, nodePicture } from "../graph/scenes.js";
import { edgesIn, fileAddress, files, nodeAddress, nodesAt } from "../model/code.js";
import { data } from "../model/data.js";
import { allTables, isShared, servicesUsing } from "../model/tables.js";
import { muted, paragraph, row, section } from "../panel/elements.js";
import { listing } from "../panel/listing.js";
import { badgesOf, nodeRow, whereabouts } from "../panel/rows.js";
import { joined, listed } from "../words.js";
import { callerRow, relatedBy } from "./symbol.js";
import { verdictNotice } from "./unlinked.js";

/** @import { CodeNode } from "../model/code.js" */
/** @import { View } from "./index.js" */

/** @param {CodeNode} table */
function whoUses(table) {
  const [writers, readers] = ["WRITES", "READS"].map((type) => listed(servicesUsing(table, type).map((it) => it.name)));
  return (
    [writers && `written by ${writers}`, readers && `read by ${readers}`].filter(Boolean).join("; ") ||
    "no query was found"
  );
}

/** @param {CodeNode} table */
export const tableRow = (table) => row(nodeAddress(table), table.name, whoUses(table), badgesOf(table));

/**
 * The model that declares a table, or else its own lines.
 * @param {CodeNode} table
 */
function declaration(table) {
  const isAround = (/** @type {CodeNode} */ it) =>
    it.file === table.file && it.first <= table.line && table.line <= it.last;
  const { first, last } = nodesAt(data.stores[table.at].models).find(isAround) ?? table;
  return listing("Declaration", table.file, { first, last, mark: table.line, most: 12 });
}

/**
 * @param {CodeNode} store a table or a setting
 * @returns {Promise<View>}
 */
export async function storeView(store) {
  const { names, database, models, places } = data.stores[store.at];
  const [writers, readers] = ["WRITES", "READS"].map((type) => relatedBy(edgesIn(store, type), "from"));
  const isTable = store.kind === "table";
  const lines = places.map(([at, line]) => ({ file: files[at], line, test: files[at].test }));
  const content = [
    muted(joined(store.kind, database && `in ${database}`, names.length > 0 && `also called ${listed(names, 6)}`)),
    verdictNotice(store),
    isTable && isShared(store) && paragraph(`Shared between services: ${whoUses(store)}.`),
    section("Models", nodesAt(models), nodeRow),
    // A setting's own line would show its value.
    isTable && (await declaration(store)),
    isTable && muted("A query whose table is known only at run time is not listed."),
    section("Written by", writers, callerRow, { first: 15 }),
    section("Read by", readers, callerRow, { first: 15 }),
    section(isTable ? "Declared at" : "Set at", lines, ({ file, line }) =>
      row(fileAddress(file, file.held === "whole" ? line : undefined), file.name, whereabouts(file, line)),
    ),
  ];
  const picture = nodePicture(
    "What writes it, and what reads it",
    store,
    writers.map((it) => it.node),
    readers.map((it) => it.node),
  );
  return { title: store.name, pageTitle: `${store.kind} ${store.name}`, content, picture };
}

/** @returns {View} */
export function tablesView() {
  const content = [
    section("Shared tables", allTables.filter(isShared), tableRow, {
      about: "The code of more than one service touches these, tests aside.",
    }),
    section(
      "Tables of one service",
      allTables.filter((table) => !isShared(table)),
      tableRow,
      { first: 200 },
    ),
  ];
  return { title: "Tables", content, picture: homePicture() };
}
