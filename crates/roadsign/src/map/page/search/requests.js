// Finds the routes that serve a request as someone wrote it down: `GET /orders/42`, or a whole URL.
import { isShown } from "../address.js";
import { data } from "../model/data.js";
import { allRoutes, allSenders, reachOf, serviceOf } from "../model/system.js";
import { distinct } from "../words.js";

/** @import { CodeNode } from "../model/code.js" */

/** @typedef {{verb: string | undefined, host: string | undefined, segments: string[]}} Written */

const REQUEST =
  /^(?:([a-z]+)\s+)?(?:[a-z][a-z0-9+.-]*:\/\/(?:[^/@\s]*@)?)?([^/\s:?#]*)(?::\d+)?(\/[^\s?#]*)\S*(?:\s+HTTP\/\S+)?$/i;
const VERB = /^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)$/i;
/** How well a segment of a template fits. */
const FIT = { rest: "0", parameter: "1", prefixed: "2", literal: "3" };

/** @param {string} path */
const segmentsOf = (path) => path.toLowerCase().split("/").filter(Boolean);

/**
 * How well a template fits, as a digit for each segment so that the greater text is the better.
 * @param {string[]} template
 * @param {string[]} written
 */
function fitOf(template, written) {
  const takesRest = template.at(-1)?.startsWith("{*") === true;
  if (takesRest ? written.length + 1 < template.length : written.length !== template.length) return undefined;
  const fits = template.map((expected, at) => {
    const [start, name] = expected.split("{");
    if (name === undefined) return expected === written[at] ? FIT.literal : undefined;
    if (name.startsWith("*")) return FIT.rest;
    const end = expected.slice(expected.lastIndexOf("}") + 1);
    if (!written[at].startsWith(start) || !written[at].endsWith(end)) return undefined;
    return start || end ? FIT.prefixed : FIT.parameter;
  });
  return fits.includes(undefined) ? undefined : fits.join("") + (takesRest ? FIT.rest : FIT.parameter);
}

/**
 * The routes or clients whose templates fit best. One that is all parameters fits too much to count.
 * @param {CodeNode[]} candidates
 * @param {Written} request
 */
function bestFitting(candidates, { verb, segments }) {
  const fits = candidates.map((node) => {
    const { method, path } = data.routes[node.at] ?? data.senders[node.at];
    if (path === null || (verb && method && method !== "ANY" && method !== verb)) return "";
    const fit = fitOf(segmentsOf(path), segments) ?? "";
    return fit.includes(FIT.literal) || segments.length === 0 ? fit : "";
  });
  const best = fits.reduce((a, b) => (a > b ? a : b), "");
  return candidates.filter((_, at) => best && fits[at] === best);
}

/**
 * A request that passed a gateway has a prefix that no route has. The clients that send such a path
 * say where it leads, or else the prefix is dropped.
 * @param {CodeNode[]} routes
 * @param {Written} request
 */
function serving(routes, request) {
  const direct = bestFitting(routes, request);
  if (direct.length > 0) return { routes: direct, dropped: "" };
  const reached = distinct(bestFitting(allSenders, request).flatMap(reachOf)).filter(isShown);
  if (reached.length > 0) return { routes: reached, dropped: "" };
  for (let skipped = 1; skipped < Math.min(request.segments.length, 5); skipped++) {
    const found = bestFitting(routes, { ...request, segments: request.segments.slice(skipped) });
    if (found.length > 0) return { routes: found, dropped: `/${request.segments.slice(0, skipped).join("/")}` };
  }
  return { routes: [], dropped: "" };
}

/**
 * @param {string} query
 * @returns {{routes: CodeNode[], dropped: string, senders: CodeNode[]} | undefined} the routes, any
 *   prefix that had to be dropped, and the senders of such a request; nothing if it is no request
 */
export function findRequest(query) {
  const [, verb, host, path] = REQUEST.exec(query) ?? [];
  if (path === undefined || (verb && !VERB.test(verb))) return undefined;
  const request = { verb: verb?.toUpperCase(), host: host.toLowerCase(), segments: segmentsOf(path) };
  const names = [request.host, request.host.split(".")[0]];
  /** @param {CodeNode} route */
  const isAtHost = (route) => {
    const service = serviceOf(route.file);
    return service !== undefined && [service.name, ...service.hosts].some((it) => names.includes(it.toLowerCase()));
  };
  const routes = allRoutes.filter(isShown);
  // What looks like a host may be the first segment of a path with no slash before it.
  const relative = { ...request, segments: segmentsOf(host + path) };
  const whole = host && !query.includes("://") ? bestFitting(routes, relative) : [];
  const atHost = bestFitting(routes.filter(isAtHost), request);
  const exact = [whole, atHost].find((found) => found.length > 0);
  return {
    ...(exact ? { routes: exact, dropped: "" } : serving(routes, request)),
    senders: bestFitting(allSenders, request),
  };
}
