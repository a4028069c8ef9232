// A file's text. Each block of files is unpacked when it is first looked at.
import { unpack } from "./data.js";

/** @import { CodeFile } from "./code.js" */

/** @type {Map<number, Promise<Record<number, string>>>} */
const unpackedBlocks = new Map();

/** @param {CodeFile} file */
export const hasText = (file) => file.held === "whole" || file.held === "lines";

/**
 * The lines of a file that `hasText`.
 * @param {CodeFile} file
 */
export async function linesOf(file) {
  const block = unpackedBlocks.get(file.block) ?? unpack(`source-${file.block}`);
  unpackedBlocks.set(file.block, block);
  return /** @type {string} */ ((await block)[file.at]).split("\n");
}
