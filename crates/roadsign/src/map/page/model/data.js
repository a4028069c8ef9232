// Unpacks what the Rust half wrote, and says what shape it has. A number that stands for a file, a
// node, a part or a member is its position in the list of those.
import { lazy } from "../words.js";

/**
 * @typedef {object} Data
 * @property {string} title
 * @property {number} maxSource in megabytes
 * @property {FileRow[]} files by path
 * @property {NodeRow[]} nodes file by file
 * @property {{types: string[], from: number[], to: number[], line: number[], code: number[]}} edges
 * @property {Record<number, RouteRow>} routes
 * @property {Record<number, SenderRow>} senders
 * @property {Record<number, StoreRow>} stores tables and settings
 * @property {number[][]} reaches the lists of routes that senders reach
 * @property {[topic: string, files: number[]][]} unreadTopics
 * @property {FindingRow[]} findings
 * @property {{parts: PartRow[], links: LinkRow[], drawings: Drawing[][]}} system drawn without tests, and with
 * @property {Record<"withoutTests" | "withTests", [path: string, folder: FolderRow][]>} packages
 */

/**
 * The callers that no edge to a symbol shows.
 * @typedef {object} OtherCallers
 * @property {Record<number, Sample<[file: number, line: number, reason: string]>>} possible
 * @property {Record<number, Sample<[caller: number, line: number, named: number]>>} indirect
 */

/**
 * @typedef {object} FileRow
 * @property {string} path
 * @property {number | null} service
 * @property {number} nodes how many it has
 * @property {number} lines
 * @property {boolean} test
 * @property {boolean} generated
 * @property {string | null} unread the language of source that was not read, or "skipped"
 * @property {string[]} libraries those that have no rule
 * @property {"whole" | "lines" | "left-out" | "nothing"} held how much of its text the page has
 * @property {number} block
 */

/**
 * @typedef {[id: string, name: string, kind: string, first: number, line: number, last: number,
 *   parent: number | null, test: boolean]} NodeRow
 * @typedef {[node: number, depth: number, edge: string, line: number, fold: string | null,
 *   effect: number | null, lost: number[]]} StepRow
 * @typedef {{protocol: string, framework: string, method: string | null, path: string | null,
 *   topic: string | null}} Endpoint
 * @typedef {Endpoint & {guards: string[] | null, trace: StepRow[]}} RouteRow
 * @typedef {Endpoint & {host: string | null, target: number | null, unlinked: string | null, reach: number,
 *   fuzzy: boolean}} SenderRow
 * @typedef {{names: string[], database: string | null, models: number[], places: [number, number][]}} StoreRow
 * @typedef {{kind: string, severity: string, accepted: boolean, field: string | null,
 *   subjects: [node: number, line: number][], candidates: number[]}} FindingRow
 * @typedef {{kind: "service" | "host" | "outside" | "topic", name: string, root: string | null,
 *   role: string | null, hosts: string[]}} PartRow
 * @typedef {{from: number, to: number, kind: string, members: number[], testMembers: number[]}} LinkRow
 * @typedef {{members: string[], links: [from: number, to: number, files: number, closes: boolean][],
 *   cycles: number[][], drawings: Drawing[]}} FolderRow
 * @typedef {{member: number, label: string, x: number, y: number, width: number, height: number}} Frame
 * @typedef {{boxes: Frame[], lines: {link: number, path: string}[], crowded: boolean}} Drawing
 */

/**
 * @template T
 * @typedef {{first: T[], total: number, unjudged: number}} Sample
 */

/**
 * The JSON that an element holds, compressed and in base 64.
 * @param {string} id
 */
export async function unpack(id) {
  const binary = atob(document.getElementById(id)?.textContent ?? "");
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

/** @type {Data} */
export const data = await unpack("data");

/** @type {() => Promise<OtherCallers>} */
export const otherCallers = lazy(() => unpack("other-callers"));
