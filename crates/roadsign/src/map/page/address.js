// What follows `#` is the whole view. It holds names and node ids, never a position in a list, so a
// link means the same in a map that is written later.

/**
 * @typedef {object} Address
 * @property {string} at what is shown, such as `service:web` or `sym:0k3v9qh2ma`; empty for the overview
 * @property {string} [to] the other end of a link or a dependency
 * @property {string} [by] the kind of a link
 * @property {number} [line] the line to show
 * @property {string} [q] the search, which covers what is at `at`
 * @property {boolean} [tests] whether test code is shown
 */

/** The address that is open. */
export const opened = { address: /** @type {Address} */ ({ at: "" }) };

export const showsTests = () => opened.address.tests === true;

/** @param {{test?: boolean}} item */
export const isShown = (item) => showsTests() || !item.test;

/** @param {string} text */
const readable = (text) => text.replaceAll("%2F", "/").replaceAll("%3A", ":");

/** @param {Address} address */
export function hashOf({ at, to, by, line, q, tests }) {
  const given = Object.entries({ to, by, line, q, tests: tests && 1 }).filter(([, value]) => value);
  const query = new URLSearchParams(given.map(([name, value]) => [name, `${value}`])).toString();
  return readable(`#${encodeURIComponent(at)}${query && "?"}${query}`);
}

/**
 * The link to another view, which keeps the Tests box as it is.
 * @param {Address} address
 */
export const hrefOf = (address) => hashOf({ tests: showsTests(), ...address });

/**
 * @param {string} hash
 * @returns {Address}
 */
export function parseHash(hash) {
  const [at, ...query] = hash.slice(1).split("?");
  // Unlike `decodeURIComponent`, this takes a link that was cut in the middle of a character.
  const given = new URLSearchParams(`at=${at.replaceAll("+", "%2B")}&${query.join("?")}`);
  const [to, by, q] = ["to", "by", "q"].map((name) => given.get(name) ?? undefined);
  const line = Math.max(0, parseInt(given.get("line") ?? "")) || undefined;
  return { at: given.get("at") ?? "", to, by, q, line, tests: given.get("tests") === "1" };
}
