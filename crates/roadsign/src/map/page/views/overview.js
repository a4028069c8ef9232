// The first view: what is wrong, and the way into every level.
import { isShown } from "../address.js";
import { homePicture } from "../graph/scenes.js";
import { files, isCode, nodesOfKind } from "../model/code.js";
import { data } from "../model/data.js";
import { folderAt, mainFolder, pathAddress } from "../model/packages.js";
import { allRoutes, hasSystem, isInternal, links, parts, services } from "../model/system.js";
import { allTables, isShared } from "../model/tables.js";
import { isError } from "../model/verdicts.js";
import { anchor, element, muted, row, section } from "../panel/elements.js";
import { errorBadge, linkRow, nodeRow, partRow } from "../panel/rows.js";
import { count, joined, listed } from "../words.js";
import { packageSections } from "./package.js";
import { tableRow } from "./table.js";
import { findingRow, unlinkedSummary } from "./unlinked.js";

/** @import { View } from "./index.js" */

/** What the map lacks, so that nobody takes an absence in it for one in the repository. */
function gapNotices() {
  const unread = files.filter((file) => file.unread);
  const leftOut = files.filter((file) => file.held === "left-out").length;
  const languages = listed(
    unread.flatMap((file) => file.unread ?? []),
    8,
  );
  return [
    unread.length > 0 &&
      muted(`Not read: ${count(unread.length, "file")} (${languages}). What they call or serve is missing here.`),
    leftOut > 0 &&
      muted(
        `The source of ${count(leftOut, "file")} is left out: this map holds at most ${data.maxSource} MB of source.`,
      ),
  ];
}

/** The lists that span the repository. */
function listRows() {
  const [routes, unlinked] = [allRoutes.filter(isShown), unlinkedSummary()];
  const [tables, settings] = [allTables.filter(isShown).length, nodesOfKind("setting").filter(isShown).length];
  const errors = errorBadge(data.findings.filter(isError).length);
  return element("ul", { className: "lists" }, [
    hasSystem &&
      row(pathAddress(""), "Packages", count(files.filter((it) => isCode(it) && isShown(it)).length, "file")),
    routes.length > 0 && row({ at: "routes" }, "Routes", count(routes.length, "route")),
    (unlinked || errors) && row({ at: "unlinked" }, "Unlinked", unlinked, errors),
    routes.some((route) => data.routes[route.at].topic === null) &&
      row({ at: "guards" }, "Guards", "what stands before routes"),
    tables > 0 && row({ at: "tables" }, "Tables", count(tables, "table")),
    settings > 0 && row({ at: "settings" }, "Settings", count(settings, "setting")),
  ]);
}

/** @returns {View} */
export function overviewView() {
  const inner = links.filter(isInternal).sort((a, b) => +(a.from === a.to) - +(b.from === b.to));
  const folder = hasSystem ? undefined : mainFolder("");
  const summary = [
    count(services.length, "service"),
    count(allRoutes.filter(isShown).length, "route"),
    count(inner.filter(isShown).length, "link"),
  ];
  const content = [
    muted(joined(...summary)),
    gapNotices(),
    listRows(),
    section("Errors", data.findings.filter(isError), findingRow, { first: 5 }),
    folder?.path &&
      folder.path !== folderAt("")?.path &&
      muted(
        "Most of the code is in ",
        anchor(pathAddress(folder.path), folder.path),
        ". The rest is in ",
        anchor(pathAddress(""), "the root"),
        ".",
      ),
    folder && packageSections(folder),
    section("Services", services, partRow),
    section("Links", inner, linkRow),
    section("Shared tables", allTables.filter(isShared), tableRow, { first: 10 }),
    section(
      "Busy topics",
      parts.filter((part) => part.kind === "topic"),
      partRow,
    ),
    section(
      "Outside hosts",
      parts.filter((part) => part.kind === "host"),
      partRow,
      { first: 10 },
    ),
  ];
  return { title: "Overview", content, picture: homePicture() };
}

/**
 * @param {string} title
 * @param {string} kind
 * @returns {View}
 */
export function kindView(title, kind) {
  return { title, content: section(title, nodesOfKind(kind), nodeRow, { first: 200 }), picture: homePicture() };
}
