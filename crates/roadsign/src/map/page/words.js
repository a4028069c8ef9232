// Small helpers for sentences and lists.

/**
 * "1 route" or "1,200 routes".
 * @param {number} amount
 * @param {string} noun
 */
export function count(amount, noun, plural = `${noun}s`) {
  return `${amount.toLocaleString("en")} ${amount === 1 ? noun : plural}`;
}

/**
 * "a, b and c", or "a, b, c and 4 more".
 * @param {Iterable<string>} names
 */
export function listed(names, most = 3) {
  const all = [...new Set(names)];
  const said = all.length > most + 1 ? [...all.slice(0, most), `${all.length - most} more`] : all;
  return said.length > 1 ? `${said.slice(0, -1).join(", ")} and ${said.at(-1)}` : said.join("");
}

/**
 * Those of some phrases that apply, with commas between them.
 * @param {(string | false | 0 | null | undefined)[]} phrases
 */
export const joined = (...phrases) => phrases.filter(Boolean).join(", ");

/**
 * The items under each of the keys that they have, in order of first appearance.
 * @template T, K
 * @param {Iterable<T>} items
 * @param {(item: T) => K[]} keysOf
 * @returns {Map<K, T[]>}
 */
export function grouped(items, keysOf) {
  const groups = new Map();
  for (const item of items) {
    for (const key of keysOf(item)) groups.get(key)?.push(item) ?? groups.set(key, [item]);
  }
  return groups;
}

/**
 * @template T
 * @param {Iterable<T>} items
 */
export const distinct = (items) => [...new Set(items)];

/**
 * A function that works its value out when it is first asked.
 * @template T
 * @param {() => T} make
 */
export function lazy(make) {
  /** @type {T | undefined} */
  let made;
  return () => (made ??= make());
}
