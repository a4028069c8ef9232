// A service, an outside host, a busy topic, and the link between two of them.
import { isShown } from "../address.js";
import { partPicture } from "../graph/scenes.js";
import { nodeAddress } from "../model/code.js";
import { data } from "../model/data.js";
import { mainFolder, pathAddress } from "../model/packages.js";
import { parts, reachOf, serviceOf } from "../model/system.js";
import { tablesByService } from "../model/tables.js";
import { anchor, element, muted, nested, paragraph, row, section } from "../panel/elements.js";
import { linkName, linkRow, linkSize, nodeRow, partLink, partRow, pathRow } from "../panel/rows.js";
import { count, grouped, joined, listed } from "../words.js";
import { guardSections } from "./guards.js";
import { tableRow } from "./table.js";
import { verdictSections } from "./unlinked.js";

/** @import { CodeNode } from "../model/code.js" */
/** @import { Link, Part } from "../model/system.js" */
/** @import { View } from "./index.js" */

/** How many senders are listed under one route of a link. */
const FEW_SENDERS = 5;

/** @param {Link} link */
const everyMember = (link) => [...link.members, ...link.testMembers];

/** @param {Part} service */
function serviceContent(service) {
  const folder = service.root !== null && service.files.length > 0 && mainFolder(service.root && `${service.root}/`);
  const { unread, libraries } = service;
  return [
    muted(
      joined(
        service.role,
        service.root !== null && `in ${service.root || "the root"}`,
        service.hosts.length > 0 && `at ${listed(service.hosts, 6)}`,
      ),
    ),
    unread.length > 0 &&
      paragraph(
        `${service.isUnread ? "It" : "A part of it"} was not read (${listed(unread)}), so routes, requests and listeners may be missing here.`,
      ),
    libraries.length > 0 &&
      paragraph(
        `It uses ${listed(libraries)}, for which there is no rule, so routes, requests and listeners may be missing here.`,
      ),
    folder &&
      element(
        "ul",
        { className: "lists" },
        row(pathAddress(folder.path), "Packages", count(service.files.filter(isShown).length, "file")),
      ),
    section(
      "Sends to",
      service.linksOut.filter((link) => link.to.kind !== "outside"),
      linkRow,
      { first: 20 },
    ),
    section("Reached from", service.linksIn, linkRow, { first: 20 }),
    section("Routes", service.routes, nodeRow, { first: 20 }),
    verdictSections([...service.senders, ...service.routes], 5),
    section("Tables", tablesByService().get(service) ?? [], tableRow, { first: 10 }),
    guardSections(service.routes, service),
    folder &&
      section(
        "Packages and files",
        folder.members.map((member) => ({ member })),
        (it) => pathRow(folder.path + it.member, folder.path),
        { first: 20 },
      ),
  ];
}

/** @param {Part} part */
function hubContent(part) {
  const about =
    part.kind === "topic"
      ? "A topic that joins many services to many, so it is drawn as a box."
      : "Outside the repository.";
  return [
    muted(about),
    section("Reached from", part.linksIn, linkRow),
    part.kind === "outside" &&
      section(
        "Hosts",
        parts.filter((it) => it.kind === "host"),
        partRow,
      ),
    section("Senders", part.linksIn.flatMap(everyMember), nodeRow),
    section("Listeners", part.linksOut.flatMap(everyMember), nodeRow),
  ];
}

/**
 * @param {Part} part
 * @returns {View}
 */
export function partView(part) {
  return {
    title: part.name,
    content: part.kind === "service" ? serviceContent(part) : hubContent(part),
    picture: partPicture(part),
  };
}

/** @param {{route: CodeNode, senders: CodeNode[]}} reached */
function routeWithSenders({ route, senders }) {
  const shown = senders.filter(isShown);
  const rest = shown.length - FEW_SENDERS;
  const more =
    rest > 0 && element("li", { className: "muted" }, anchor(nodeAddress(route), count(rest, "more sender")));
  return nested(nodeRow(route), [shown.slice(0, FEW_SENDERS).map((sender) => nodeRow(sender)), more]);
}

/**
 * @param {Link} link
 * @returns {View}
 */
export function linkView(link) {
  const members = everyMember(link);
  const isDirect = link.from.kind === "service" && link.to.kind === "service";
  const byRoute = grouped(isDirect ? members : [], (sender) =>
    reachOf(sender).filter((route) => serviceOf(route.file) === link.to),
  );
  const reached = [...byRoute].map(([route, senders]) => ({
    route,
    senders,
    test: route.test || senders.every((it) => it.test),
  }));
  const linked = members.filter((member) => !data.senders[member.at]?.unlinked);
  const content = [
    muted(linkSize(link), " from ", partLink(link.from), " to ", partLink(link.to)),
    verdictSections(members),
    isDirect
      ? section("Routes, each with its senders", reached, routeWithSenders)
      : section(link.from.kind === "topic" ? "Listeners" : "Senders", linked, nodeRow),
  ];
  return { title: linkName(link), content, picture: partPicture(link.from, link) };
}
