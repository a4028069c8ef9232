// What is said of a sender with no route, a listener with no sender, or any subject of a finding.
// An absence is claimed only where all the code that could answer was read.
import { distinct, grouped, listed } from "../words.js";
import { files, nodes } from "./code.js";
import { data } from "./data.js";
import { parts, serviceOf, services } from "./system.js";

/** @import { CodeNode } from "./code.js" */
/** @import { FindingRow, SenderRow } from "./data.js" */
/** @import { Part } from "./system.js" */

/**
 * @typedef {object} Verdict
 * @property {"error" | "note" | "accepted" | "unreported" | "unread" | "unknown" | "outside"} group
 * @property {string} label for a badge
 * @property {string} text a sentence or two
 * @property {FindingRow} [finding]
 */

const findingsByNode = grouped(data.findings, (finding) => distinct(finding.subjects.map(([node]) => node)));
const filesByUnreadTopic = new Map(data.unreadTopics);
const unreadServices = services.filter((service) => service.isUnread && service.role === "deployed");

/** @param {FindingRow} finding */
export const isError = (finding) => finding.severity === "error" && !finding.accepted;

/** @param {CodeNode} node */
export const findingsOf = (node) => findingsByNode.get(node.at) ?? [];

/**
 * How many errors these nodes have. As in `check`, places that share one count once.
 * @param {CodeNode[]} subjects
 */
export const errorsAmong = (subjects) => distinct(subjects.flatMap(findingsOf)).filter(isError).length;

const errorsByService = grouped(data.findings.filter(isError), ({ subjects }) => [
  serviceOf(nodes[subjects[0][0]].file),
]);

/** @param {Part} part */
export const errorsIn = (part) => errorsByService.get(part)?.length ?? 0;

/**
 * The service that a sender is addressed to.
 * @param {CodeNode} node
 * @returns {Part | undefined}
 */
export const targetOf = (node) => parts[data.senders[node.at]?.target ?? -1];

/**
 * @param {string} kind of a finding, or why a sender is unlinked
 * @param {CodeNode} node
 * @param {string | null} [field]
 */
function disagreement(kind, node, field) {
  const service = targetOf(node)?.name ?? "The service";
  const sentences = new Map([
    ["no-route", `${service} has no such route.`],
    ["wrong-verb", `${service} has this path, but for another verb.`],
    ["near-miss", `${service} has no such route, but has one like it.`],
    ["no-listener", "Nothing in the repository listens for this."],
    ["no-producer", "Nothing in the repository sends this."],
    ["unset-setting", "Code needs this setting, and nothing in the repository sets it."],
    ["field-not-sent", `The route requires the field ${field}, which is not sent.`],
    ["field-not-returned", `This reads the field ${field}, which the route does not return.`],
  ]);
  return sentences.get(kind) ?? kind;
}

/**
 * @param {FindingRow} finding
 * @param {CodeNode} node
 * @returns {Verdict}
 */
export function findingVerdict(finding, node) {
  const group = finding.accepted ? "accepted" : isError(finding) && !node.test ? "error" : "note";
  return { group, label: finding.kind, text: disagreement(finding.kind, node, finding.field), finding };
}

/** @param {Part} service */
const withLanguages = (service) => `${service.name} (${listed(service.unread)})`;

/**
 * Who may have the missing side of a topic, in code that was not read.
 * @param {{topic: string | null, protocol: string}} endpoint
 * @param {string} verb
 */
function unreadSide({ topic, protocol }, verb) {
  const naming = filesByUnreadTopic.get(topic ?? "")?.map((at) => files[at].path);
  if (naming) return `Code that was not read has this name, and may ${verb}: ${listed(naming)}.`;
  if (protocol !== "message" || unreadServices.length === 0) return undefined;
  return `A service that was not read may ${verb}: ${listed(unreadServices.map(withLanguages))}.`;
}

/**
 * Why a request may be answered although no route was found.
 * @param {SenderRow} sender
 * @param {Part | undefined} target
 */
function unreadTarget({ unlinked, host }, target) {
  if (target && target.unread.length > 0) {
    return `It goes to ${withLanguages(target)}, ${target.isUnread ? "which" : "a part of which"} was not read.`;
  }
  if (unlinked !== "unindexed-service") return undefined;
  const why = target?.libraries.length ? `: it uses ${listed(target.libraries)}, for which there is no rule` : "";
  return `It goes to ${target?.name ?? host ?? "a service"}, whose routes were not read${why}.`;
}

/**
 * @param {CodeNode} node
 * @param {FindingRow | undefined} finding
 */
function unreadReason(node, finding) {
  const sender = data.senders[node.at];
  if (finding?.kind === "no-producer") return unreadSide(data.routes[node.at], "send it");
  if (!sender?.unlinked || ["external", "unknown-target"].includes(sender.unlinked)) return undefined;
  return node.kind === "producer" ? unreadSide(sender, "listen") : unreadTarget(sender, targetOf(node));
}

/**
 * @param {CodeNode} node
 * @returns {Verdict | undefined} nothing where all is well
 */
export function verdictOf(node) {
  const finding = findingsOf(node).find(isError) ?? findingsOf(node).at(0);
  const unread = finding?.severity === "error" ? undefined : unreadReason(node, finding);
  if (unread) return { group: "unread", label: "other side not read", text: unread, finding };
  if (finding) return findingVerdict(finding, node);
  const { unlinked, host } = data.senders[node.at] ?? {};
  switch (unlinked) {
    case undefined:
    case null:
      return undefined;
    case "external":
      return { group: "outside", label: "outside", text: `It goes to ${host ?? "a host"}, outside the repository.` };
    case "unknown-target":
      return { group: "unknown", label: "target unknown", text: "Too little of its address could be worked out." };
    default:
      return { group: "unreported", label: unlinked, text: disagreement(unlinked, node) };
  }
}
