// What stands in front of routes. A route whose guards are unknown is never called unguarded.
import { isShown } from "../address.js";
import { homePicture, partPicture } from "../graph/scenes.js";
import { data } from "../model/data.js";
import { allRoutes } from "../model/system.js";
import { anchor, heading, muted, row, section } from "../panel/elements.js";
import { nodeRow } from "../panel/rows.js";
import { count, distinct, grouped } from "../words.js";

/** @import { CodeNode } from "../model/code.js" */
/** @import { Part } from "../model/system.js" */
/** @import { View } from "./index.js" */

/** The two lists that are no guard's, by their address. */
const GUARDLESS = new Map([
  ["unguarded", "No guard"],
  ["guards-unknown", "Guards unknown"],
]);

/** @param {string} at */
const guardName = (at) => GUARDLESS.get(at) ?? at.slice("guard:".length);

/**
 * The routes that take requests, under the address of each of their guards.
 * @param {CodeNode[]} routes
 */
function routesByGuard(routes) {
  return grouped(routes, (route) => {
    const { topic, guards } = data.routes[route.at];
    if (topic !== null) return [];
    if (guards === null) return ["guards-unknown"];
    return guards.length > 0 ? distinct(guards).map((name) => `guard:${name}`) : ["unguarded"];
  });
}

/**
 * @param {CodeNode[]} routes
 * @param {Part} [service] if they are those of one
 */
export function guardSections(routes, service) {
  const guards = [...routesByGuard(routes)].map(([at, own]) => ({
    at,
    size: own.filter(isShown).length,
    test: own.every((it) => it.test),
  }));
  guards.sort((a, b) => +GUARDLESS.has(b.at) - +GUARDLESS.has(a.at) || b.size - a.size);
  /** @param {{at: string, size: number}} guard */
  const guardRow = ({ at, size }) => row({ at, to: service?.address.at }, guardName(at), count(size, "route"));
  return section("Guards", guards, guardRow, { first: service ? 10 : 200 });
}

/** @param {CodeNode} route */
export function guardsNotice(route) {
  const { topic, guards } = data.routes[route.at];
  if (topic !== null) return [];
  const names = guards?.map((name, at) => [at > 0 && " → ", anchor({ at: `guard:${name}` }, name)]);
  return [
    heading("Guards"),
    muted(names?.length ? names : guards ? "None stands in front of it." : "They could not be worked out."),
  ];
}

/** @returns {View} */
export function guardsView() {
  const about = muted(
    "The middleware, decorators and permissions in front of routes. A check inside a handler is no guard.",
  );
  return { title: "Guards", content: [about, guardSections(allRoutes)], picture: homePicture() };
}

/**
 * @param {string} at
 * @param {Part | undefined} service
 * @returns {View | undefined}
 */
export function guardView(at, service) {
  const routes = routesByGuard(service?.routes ?? allRoutes).get(at);
  if (!routes && !GUARDLESS.has(at)) return undefined;
  const content = routes
    ? section(GUARDLESS.has(at) ? "Routes" : "Routes behind it", routes, nodeRow, { first: 200 })
    : muted("There is no such route.");
  return {
    title: guardName(at) + (service ? ` in ${service.name}` : ""),
    content,
    picture: service ? partPicture(service) : homePicture(),
  };
}

/** Every guard's name, for the search. */
export const guardNames = () => distinct(allRoutes.flatMap((route) => data.routes[route.at].guards ?? []));
