// The one list of all that has no route or no listener, and of whatever else `check` reports.
import { isShown } from "../address.js";
import { homePicture } from "../graph/scenes.js";
import { isSymbol, nodes } from "../model/code.js";
import { data } from "../model/data.js";
import { allSenders } from "../model/system.js";
import { findingsOf, findingVerdict, isError, verdictOf } from "../model/verdicts.js";
import { badge, element, muted, nested, paragraph, section } from "../panel/elements.js";
import { lineRow, nodeRow } from "../panel/rows.js";
import { count, distinct, grouped, joined } from "../words.js";

/** @import { CodeNode } from "../model/code.js" */
/** @import { FindingRow } from "../model/data.js" */
/** @import { Verdict } from "../model/verdicts.js" */
/** @import { View } from "./index.js" */

/** @type {Record<Verdict["group"], {title: string, about: string}>} */
const VERDICT_GROUPS = {
  error: {
    title: "Errors",
    about:
      "An error fails roadsign check. The service is known and was read, the sender is no test, and the two sides " +
      "evidently disagree: another verb, a near miss, a gap among like routes, a renamed topic or a missing field.",
  },
  note: {
    title: "Notes",
    about:
      "A note fails nothing. The sender is a test, or its service or a part of its address is a guess, or the other " +
      "side may be built at run time or lie outside the repository.",
  },
  accepted: { title: "Accepted", about: "These are listed in roadsign.baseline, and fail nothing." },
  unreported: {
    title: "Not reported",
    about: "No route fits, but roadsign check is silent: the service is only a guess, or a test expects to be refused.",
  },
  unread: {
    title: "Other side not read",
    about: "Code that was not read may answer these, so nothing is known to be wrong.",
  },
  unknown: {
    title: "Target unknown",
    about: "Too little of the URL or topic could be worked out to look for a route.",
  },
  outside: { title: "To outside hosts", about: "These leave the repository." },
};

/**
 * A subject with what is said of it.
 * @param {CodeNode} node
 * @param {Verdict} verdict
 */
function subjectRow(node, verdict, line = node.line) {
  const item = isSymbol(node) ? lineRow(node.file, line, badge(verdict.label, verdict.group)) : nodeRow(node);
  if (!["unknown", "outside"].includes(verdict.group))
    item.firstElementChild?.append(element("small", {}, verdict.text));
  return item;
}

/**
 * A finding's first place, with the others that share it.
 * @param {FindingRow} finding
 */
export function findingRow(finding) {
  const [[first, line], ...others] = finding.subjects;
  const rest = others
    .filter(([at]) => isShown(nodes[at]))
    .map(([at, where]) => (isSymbol(nodes[at]) ? lineRow(nodes[at].file, where) : nodeRow(nodes[at])));
  return nested(subjectRow(nodes[first], findingVerdict(finding, nodes[first]), line), rest);
}

/**
 * Those of some nodes that something is said of, a list for each kind of verdict.
 * @param {CodeNode[]} subjects
 * @param {number} [first]
 */
export function verdictSections(subjects, first) {
  const judged = subjects.flatMap((node) => {
    const verdict = verdictOf(node);
    return verdict ? { node, verdict, test: node.test } : [];
  });
  const groups = grouped(judged, (it) => [/** @type {string} */ (it.verdict.group)]);
  return Object.entries(VERDICT_GROUPS).map(([group, { title, about }]) => {
    // Errors are counted as `check` counts them, and as the graph does.
    if (group === "error")
      return section(title, distinct(subjects.flatMap(findingsOf)).filter(isError), findingRow, { about, first });
    return section(title, groups.get(group) ?? [], (it) => subjectRow(it.node, it.verdict), { about, first });
  });
}

/**
 * What is said of a node, at the top of its own view.
 * @param {CodeNode} node
 */
export function verdictNotice(node) {
  const verdict = verdictOf(node);
  if (!verdict) return [];
  const others = findingsOf(node)
    .filter((it) => it !== verdict.finding)
    .map((it) => findingVerdict(it, node));
  const candidates = verdict.group === "unread" ? [] : (verdict.finding?.candidates ?? []);
  return [
    [verdict, ...others].map(({ text, group }) =>
      paragraph(text, ["error", "note", "accepted"].includes(group) && badge(group, group)),
    ),
    verdict.finding && muted(VERDICT_GROUPS[verdict.group].about),
    section(
      "The other side has",
      candidates.map((at) => nodes[at]),
      nodeRow,
    ),
  ];
}

const allSubjects = () =>
  distinct([...allSenders, ...data.findings.flatMap((finding) => finding.subjects.map(([at]) => nodes[at]))]);

/** What the list holds beside its errors, such as "3 notes, 12 not read". */
export function unlinkedSummary() {
  const groups = grouped(allSubjects().filter(isShown), (node) => [verdictOf(node)?.group]);
  /** @type {(group: Verdict["group"], one: string, many?: string) => string | false} */
  const size = (group, one, many = one) => groups.has(group) && count(groups.get(group)?.length ?? 0, one, many);
  const sizes = [
    size("note", "note", "notes"),
    size("accepted", "accepted"),
    size("unreported", "not reported"),
    size("unread", "not read"),
  ];
  return joined(...sizes, size("unknown", "unknown"), size("outside", "outside"));
}

/** @returns {View} */
export function unlinkedView() {
  const subjects = allSubjects();
  const sections = verdictSections(subjects);
  const about = subjects.some(verdictOf)
    ? "Every request and message that is linked to no route, by why it is not, and whatever else roadsign check reports."
    : "Every request and message reaches a route.";
  return { title: "Unlinked", content: [muted(about), sections], picture: homePicture() };
}
