// Which services touch each table.
import { distinct, grouped, lazy } from "../words.js";
import { nodesOfKind, originsOf } from "./code.js";
import { serviceOf } from "./system.js";

/** @import { CodeNode } from "./code.js" */

export const allTables = nodesOfKind("table").sort((a, b) => a.name.localeCompare(b.name));

/**
 * The services whose code, tests aside, has edges of some types to a table.
 * @param {CodeNode} table
 * @param {string[]} types
 */
export function servicesUsing(table, ...types) {
  const users = originsOf(table, ...types).filter((user) => !user.test);
  return distinct(users.flatMap((user) => serviceOf(user.file) ?? []));
}

/** @param {CodeNode} table */
export const isShared = (table) => servicesUsing(table, "READS", "WRITES").length > 1;

/** The tables that each service declares or touches. */
export const tablesByService = lazy(() =>
  grouped(allTables, (table) => distinct([serviceOf(table.file), ...servicesUsing(table, "READS", "WRITES")])),
);
