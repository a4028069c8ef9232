// Source in the panel: a quoted line, or numbered lines whose names are links. A listing always holds
// the line that matters, and says how much it leaves out on each side.
import { hrefOf } from "../address.js";
import { edgesOut, nodeAddress } from "../model/code.js";
import { data } from "../model/data.js";
import { hasText, linesOf } from "../model/source.js";
import { count, grouped } from "../words.js";
import { element, fill, heading, muted, pathText, unfolded } from "./elements.js";

/** @import { CodeFile, Edge } from "../model/code.js" */
/** @import { Content } from "./elements.js" */

/** How many lines a listing has at first, and how many of them may come before the marked one. */
const FIRST_LINES = 40;
const LEAD_LINES = 8;
const MORE_LINES = 2000;
/** In letters: what a quote shows in a narrow panel, and what it keeps before a word that is further on. */
const QUOTE_WIDTH = 44;
const QUOTE_LEAD = 16;
/** A wrapped line hangs below its own indent, up to this many letters. */
const MOST_HANG = 16;

/**
 * One line, which is filled in once its block is unpacked. Its height is fixed, so nothing moves.
 * @param {CodeFile} file
 * @param {number} line
 * @param {string} word what must not be cut off with the end of a long line
 */
export function quote(file, line, word = "") {
  if (!hasText(file)) return undefined;
  const code = element("code", { className: "quote" });
  void linesOf(file).then((lines) => {
    const text = lines[line - 1]?.trim() ?? "";
    const start = text.indexOf(word) - QUOTE_LEAD;
    code.append(text.indexOf(word) + word.length > QUOTE_WIDTH && start > 0 ? `…${text.slice(start)}` : text);
  });
  return code;
}

/**
 * A line's text, where each name that an edge on the line leads to is a link. The lists below a
 * listing have the same links, so these stay out of the way of the Tab key.
 * @param {string} text
 * @param {Edge[]} edges
 */
function withLinks(text, edges) {
  const named = grouped(edges, (edge) => [edge.to.name]);
  return text.split(/([\p{L}\p{N}_$]+)/u).map((word) => {
    const [first, ...others] = named.get(word)?.map((edge) => edge.to) ?? [];
    const isSure = first !== undefined && others.every((other) => other === first);
    return isSure ? element("a", { href: hrefOf(nodeAddress(first)), tabIndex: -1 }, word) : word;
  });
}

/**
 * @param {CodeFile} file
 * @param {string[]} lines
 * @param {number} first
 * @param {number | undefined} mark
 */
function numbered(file, lines, first, mark) {
  const near = file.nodes.filter((node) => node.first < first + lines.length && node.last >= first);
  const edges = grouped(
    near.flatMap((node) => edgesOut(node)),
    (edge) => [edge.line],
  );
  const indent = Math.min(...lines.map((text) => text.search(/\S/)).filter((column) => column >= 0));
  return lines.map((text, at) => {
    const lead = text.slice(indent, text.search(/\S|$/)).replaceAll("\t", "    ");
    const code = element(
      "span",
      {},
      element("span", { className: "indent" }, lead),
      withLinks(text.trimStart(), edges.get(first + at) ?? []),
    );
    code.style.setProperty("--hang", `${Math.min(lead.length, MOST_HANG) + 2}ch`);
    const className = first + at === mark ? "code-line marked" : "code-line";
    return element("div", { className }, element("i", {}, `${first + at}`), code);
  });
}

/** @param {CodeFile} file */
function whyNoText(file) {
  if (file.held === "left-out") return `Its source is left out: this map holds at most ${data.maxSource} MB of source.`;
  return "Its text is not in this map, which holds only the source that was read.";
}

/**
 * @param {string} title
 * @param {CodeFile} file
 * @param {{first: number, last: number, mark?: number, most?: number}} range and the line that matters
 * @returns {Promise<Content>}
 */
export async function listing(title, file, { first, last, mark, most = FIRST_LINES }) {
  const head = [heading(title), muted(pathText(file.path, mark ?? first))];
  if (!hasText(file)) return [head, muted(whyNoText(file))];
  const lines = await linesOf(file);
  const [start, end] = [Math.max(first, 1), Math.min(last, lines.length)];
  const shown = element("div", { className: "listing" });
  const draw = () => {
    const extra = unfolded.sizes.get(title) ?? 0;
    const usual = Math.max(start, Math.min((mark ?? start) - Math.min(LEAD_LINES, most >> 2), end - most + 1));
    const [from, to] = [Math.max(start, usual - extra), Math.min(end, usual + most - 1 + extra)];
    /** @type {(left: number, side: string) => Content} */
    const cut = (left, side) => {
      const onclick = () => {
        unfolded.sizes.set(title, extra + MORE_LINES);
        draw();
        shown.focus({ preventScroll: true });
      };
      return left > 0 && element("button", { type: "button", onclick }, `⋯ ${count(left, "more line")} ${side}`);
    };
    shown.replaceChildren();
    fill(shown, [
      cut(from - start, "above"),
      numbered(file, lines.slice(from - 1, to), from, mark),
      cut(end - to, "below"),
    ]);
  };
  shown.tabIndex = -1;
  draw();
  return [head, shown];
}

/**
 * A few lines around something small, such as a request. Of a file that is no source, only its own.
 * @param {string} title
 * @param {{file: CodeFile, line: number, last: number}} node
 */
export function excerpt(title, { file, line, last }, context = 3) {
  const around = file.held === "whole" ? context : 0;
  return listing(title, file, { first: line - around, last: last + around, mark: line });
}
