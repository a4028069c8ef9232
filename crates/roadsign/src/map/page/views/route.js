// A route: where it is declared, what stands in front of it, what handles it, and where that leads.
import { flowPicture, nodePicture } from "../graph/scenes.js";
import {
  basesOf,
  edgesOut,
  isFunction,
  isType,
  labelOf,
  lineAddress,
  membersOf,
  nodeAddress,
  nodes,
  originsOf,
} from "../model/code.js";
import { data } from "../model/data.js";
import { sendersTo, serviceOf } from "../model/system.js";
import { anchor, badge, heading, muted, nested, paragraph, pathText, row, section } from "../panel/elements.js";
import { excerpt, listing } from "../panel/listing.js";
import { badgesOf, breadcrumbs, nodeRow, partLink, remarkRow } from "../panel/rows.js";
import { guardsNotice } from "./guards.js";
import { verdictNotice } from "./unlinked.js";

/** @import { CodeNode } from "../model/code.js" */
/** @import { StepRow } from "../model/data.js" */
/** @import { View } from "./index.js" */

const DEEPEST_INDENT = 10;
const STEP_WORDS = new Map([
  ["OVERRIDES", "by dispatch"],
  ["REFERENCES", "passed on"],
  ["READS", "read"],
  ["WRITES", "written"],
  ["cycle", "cycle"],
  ["repeat", "shown elsewhere"],
  ["more", "more inside"],
]);

/** @param {CodeNode} node */
const nodeLink = (node) => anchor(nodeAddress(node), labelOf(node));

/**
 * The class that a route's declaration names, if the handler is a method that it inherits.
 * @param {CodeNode} route
 * @param {CodeNode} handler
 */
function heirNamedBy(route, handler) {
  const owners = route.file.nodes.filter((node) => node.first <= route.line && route.line <= node.last);
  const named = owners
    .flatMap((node) => edgesOut(node, "REFERENCES", "CALLS"))
    .filter(({ line }) => route.line <= line && line <= route.last);
  return named
    .map((edge) => edge.to)
    .find((it) => isType(it) && basesOf(it).some((base) => base.at === handler.parent));
}

/**
 * A class stands for a method that no code of the repository has.
 * @param {CodeNode} route
 * @param {CodeNode} view
 */
async function inheritedHandler(route, view) {
  const { method } = data.routes[route.at];
  const verb = method && method !== "ANY" ? method : "this route";
  const lineage = [view, ...basesOf(view)];
  const [firstMethod] = membersOf(view).filter(isFunction);
  return [
    heading("Handler"),
    paragraph(
      "Inherited: ",
      nodeLink(view),
      ` has no method of its own for ${verb}, and leaves it to a library's base class.`,
    ),
    await listing("Its class", view.file, {
      first: view.first,
      last: Math.max(view.line, (firstMethod?.first ?? view.last + 1) - 1),
      mark: view.line,
      most: 12,
    }),
    section("Methods that the library may call", lineage.flatMap(membersOf).filter(isFunction), nodeRow, { first: 10 }),
  ];
}

/**
 * @param {CodeNode} route
 * @param {CodeNode} handler
 * @param {number} at
 */
async function handlerContent(route, handler, at) {
  if (isType(handler)) return inheritedHandler(route, handler);
  const heir = heirNamedBy(route, handler);
  const mark = isWithin(route, handler) ? route.line : handler.line;
  return [
    heading("Handler"),
    paragraph(nodeLink(handler), heir && [", which ", nodeLink(heir), " inherits"]),
    await listing(at > 0 ? `Source ${at + 1}` : "Source", handler.file, {
      first: handler.first,
      last: handler.last,
      mark,
      most: 30,
    }),
  ];
}

/**
 * Whether a route is declared in its handler's own lines, as by a decorator.
 * @param {CodeNode} route
 * @param {CodeNode} handler
 */
function isWithin(route, handler) {
  return (
    isFunction(handler) && handler.file === route.file && handler.first <= route.line && route.line <= handler.last
  );
}

/** @param {StepRow} step */
function stepRow([at, depth, edge, , fold, effect, lost]) {
  const node = nodes[at];
  const words = [edge, fold].map((it) => STEP_WORDS.get(it ?? ""));
  const detail = [serviceOf(node.file) && `${serviceOf(node.file)?.name} · `, pathText(node.file.name, node.line)];
  const item = row(
    nodeAddress(node),
    labelOf(node),
    detail,
    words.map((word) => word && badge(word)),
    badgesOf(node),
  );
  item.style.marginLeft = `${10 * Math.min(depth - 1, DEEPEST_INDENT)}px`;
  return nested(item, [
    effect && remarkRow(node.file, effect, "has an effect at "),
    lost.map((line) => remarkRow(node.file, line, "the trail is lost at ")),
  ]);
}

/**
 * @param {CodeNode} route
 * @returns {Promise<View>}
 */
export async function routeView(route) {
  const { protocol, framework, trace } = data.routes[route.at];
  const [service, senders, handlers] = [serviceOf(route.file), sendersTo(route), originsOf(route, "EXPOSES")];
  const declared = anchor(lineAddress(route.file, route.line), pathText(route.file.path, route.line));
  const content = [
    muted(`${protocol} route`, service && [" of ", partLink(service)], `, served by ${framework}`),
    muted("Declared at ", declared),
    verdictNotice(route),
    !handlers.some((handler) => isWithin(route, handler)) &&
      (await excerpt("Declaration", route, route.last > route.line ? 0 : 2)),
    handlers.length === 0 && [heading("Handler"), muted("None was found in the repository.")],
    await Promise.all(handlers.map((handler, at) => handlerContent(route, handler, at))),
    guardsNotice(route),
    section("Senders", senders, nodeRow, { first: 10 }),
    section(
      "Trace",
      trace.map((step) => ({ step })),
      (it) => stepRow(it.step),
      { about: "What leads to an effect, without helpers." },
    ),
  ];
  const steps = trace.map(([at]) => nodes[at]);
  const onward = steps.filter((node) => node.at in data.senders);
  const closeUp = nodePicture("What sends to it, its handler, and the effects of its trace", route, senders, [
    ...handlers,
    ...onward,
    ...steps.filter((it) => it.kind === "table"),
  ]);
  const picture = flowPicture(
    closeUp,
    route,
    (link) => link.to === service || link.members.some((it) => onward.includes(it)),
    [route, ...senders, ...onward],
  );
  return {
    title: route.name,
    pageTitle: `${route.name} of ${service?.name}`,
    above: breadcrumbs(route.file.path, route),
    content,
    picture,
  };
}
