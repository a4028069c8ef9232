// The parts of the system (services, outside hosts and busy topics), and the links between them.
import { showsTests } from "../address.js";
import { distinct, grouped, lazy } from "../words.js";
import { files, isCode, nodesAt, nodesOfKind } from "./code.js";
import { data } from "./data.js";

/** @import { Address } from "../address.js" */
/** @import { CodeFile, CodeNode } from "./code.js" */
/** @import { PartRow } from "./data.js" */

/**
 * @typedef {object} PartContents
 * @property {Address} address
 * @property {CodeFile[]} files its code
 * @property {CodeNode[]} routes
 * @property {CodeNode[]} senders
 * @property {Link[]} linksOut
 * @property {Link[]} linksIn
 * @property {string[]} unread the languages of its source that was not read
 * @property {boolean} isUnread whether that is most of its source
 * @property {string[]} libraries the web, RPC and messaging libraries that it uses and that have no rule
 * @property {boolean} test whether only tests reach an outside host
 * @typedef {PartRow & PartContents} Part
 */

/**
 * @typedef {object} Link
 * @property {Address} address
 * @property {Part} from
 * @property {Part} to
 * @property {string} kind
 * @property {CodeNode[]} members its senders, or the listeners of a link that leaves a topic
 * @property {CodeNode[]} testMembers
 * @property {boolean} test whether only tests make it
 */

export const allRoutes = nodesOfKind("route");
export const allSenders = nodesOfKind("client", "producer");

/** The part that holds what lies in no service's folder, if there is one. */
const NO_SERVICE = data.system.parts.findIndex((it) => it.kind === "service" && it.root === null);

/** @param {CodeFile} file */
const partPosition = (file) => file.service ?? NO_SERVICE;

const filesByPart = grouped(files.filter(isCode), (file) => [partPosition(file)]);
const routesByPart = grouped(allRoutes, (route) => [partPosition(route.file)]);
const sendersByPart = grouped(allSenders, (sender) => [partPosition(sender.file)]);

/** @type {Part[]} */
export const parts = data.system.parts.map((row, at) => {
  const code = filesByPart.get(at)?.filter((file) => !file.test) ?? [];
  const unread = code.flatMap((file) => file.unread ?? []);
  return {
    ...row,
    address: { at: row.kind === "outside" ? "outside" : `${row.kind}:${row.name}` },
    files: filesByPart.get(at) ?? [],
    routes: routesByPart.get(at) ?? [],
    senders: sendersByPart.get(at) ?? [],
    linksOut: [],
    linksIn: [],
    unread: distinct(unread),
    isUnread: 2 * unread.length > code.length,
    libraries: distinct(code.flatMap((file) => file.libraries)),
    test: row.kind !== "service",
  };
});

export const services = parts.filter((part) => part.kind === "service");

export const links = data.system.links.map((row) => {
  const [from, to, members, testMembers] = [
    parts[row.from],
    parts[row.to],
    nodesAt(row.members),
    nodesAt(row.testMembers),
  ];
  const address = { at: from.address.at, to: to.address.at, by: row.kind };
  /** @type {Link} */
  const link = { address, from, to, kind: row.kind, members, testMembers, test: members.length === 0 };
  from.linksOut.push(link);
  to.linksIn.push(link);
  to.test &&= link.test;
  return link;
});

/** @param {Link} link */
export const isInternal = (link) => link.to.kind === "service" || link.to.kind === "topic";

/** Whether there is a system to draw. A map with none opens on its packages. */
export const hasSystem = links.some((link) => !link.test && isInternal(link) && link.from !== link.to);

/**
 * @param {CodeFile} file
 * @returns {Part | undefined}
 */
export const serviceOf = (file) => parts[partPosition(file)];

/** @param {Link} link */
export const shownMembers = (link) => (showsTests() ? [...link.members, ...link.testMembers] : link.members);

/**
 * The routes that a sender reaches.
 * @param {CodeNode} sender
 */
export const reachOf = (sender) => nodesAt(data.reaches[data.senders[sender.at].reach]);

const sendersByReach = lazy(() => grouped(allSenders, (sender) => [data.senders[sender.at].reach]));
const reachesByRoute = lazy(() => grouped(data.reaches.keys(), (reach) => data.reaches[reach]));

/** @param {CodeNode} route */
export function sendersTo(route) {
  return (reachesByRoute().get(route.at) ?? []).flatMap((reach) => sendersByReach().get(reach) ?? []);
}

const linksByMember = lazy(() => grouped(links, (link) => [...link.members, ...link.testMembers]));

/**
 * The links that a sender makes, or by which a busy topic reaches a listener.
 * @param {CodeNode} member
 */
export const linksWith = (member) => linksByMember().get(member) ?? [];
