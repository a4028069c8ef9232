// Finds things by name, and lines by `file:line` as a stack trace, a compiler or a link writes it.
import { files, labelOf, nodes } from "../model/code.js";
import { data } from "../model/data.js";
import { lazy } from "../words.js";

/** @import { CodeFile } from "../model/code.js" */

/**
 * What something can be found by, in lower case.
 * @typedef {{name: string, label: string, path: string}} Terms
 */

/** How well something fits, the best first. */
export const RANK = { exact: 0, qualified: 1, start: 2, part: 3, words: 4, none: 5 };

const FILE_AND_LINE = /([^\s"'():]{1,400}\.\w+)(?::|", line |#L|\()(\d+)/;

/**
 * @param {string} label
 * @returns {Terms}
 */
export function termsOf(label, name = label, path = "") {
  return { name: name.toLowerCase(), label: label.toLowerCase(), path };
}

/** For each node, its own terms and then those of a table's models or a setting's spellings. */
export const nodeTerms = lazy(() => {
  const paths = files.map((file) => file.path.toLowerCase());
  return nodes.map((node) => {
    const others = data.stores[node.at]?.names.map((name) => termsOf(name)) ?? [];
    return [termsOf(labelOf(node), node.name, paths[node.file.at]), ...others];
  });
});

/**
 * A function that says how well some terms fit a query.
 * @param {string} query
 */
export function rankerOf(query) {
  const typed = query.toLowerCase().replaceAll("\\", "/");
  // `Cart::total(items)` is `Cart.total`.
  const text = typed.replace(/(?<=\w)\(.*\);?$/, "").replace(/(?<=\w)(::|#|->)(?=\w)/g, ".");
  const [words, steps] = [text.split(/\s+/), text.split(".")];
  const last = steps.pop();
  /** @param {Terms} terms */
  return ({ name, label, path }) => {
    /** @param {string} word */
    const has = (word) => label.includes(word) || path.includes(word);
    if (name === text || label === text || label === typed) return RANK.exact;
    if (name === last && steps.every(has)) return RANK.qualified;
    if (label.includes(text)) return name.startsWith(text) ? RANK.start : RANK.part;
    return words.length > 1 && words.every(has) && words.some((word) => label.includes(word)) ? RANK.words : RANK.none;
  };
}

/**
 * The files that a path may mean, whatever folder it was written from: those that share most of its end.
 * @param {string} written
 * @returns {CodeFile[]}
 */
export function filesEndingLike(written) {
  const wanted = written.replaceAll("\\", "/").split("/").reverse();
  const namesakes = files.filter((file) => file.name.toLowerCase() === wanted[0].toLowerCase());
  const shares = namesakes.map((file) => {
    const own = file.path.split("/").reverse();
    const parting = own.findIndex((step, at) => at > 0 && step !== wanted[at]);
    return parting < 0 ? own.length : parting;
  });
  const most = shares.reduce((a, b) => Math.max(a, b), 0);
  return namesakes.filter((_, at) => shares[at] === most);
}

/**
 * The lines that a query names.
 * @param {string} query
 */
export function findLines(query) {
  const [, path, line] = FILE_AND_LINE.exec(query) ?? [];
  return path ? filesEndingLike(path).map((file) => ({ file, line: Number(line) })) : [];
}
