// The pieces that a panel is made of. Every string is appended as text: nothing here parses HTML.
import { hashOf, hrefOf, isShown, opened } from "../address.js";
import { count } from "../words.js";

/** @import { Address } from "../address.js" */

/** @typedef {Node | string | false | 0 | null | undefined | Contents} Content */
/** @typedef {Content[]} Contents */

/** A list shows this many rows at first, and this many more each time that it is asked. */
const FIRST_ROWS = 50;
const MORE_ROWS = 1000;

/** How far each list and listing of the open view has been unfolded, by its title. Back restores it. */
export const unfolded = { sizes: /** @type {Map<string, number>} */ (new Map()) };

/**
 * @param {ParentNode} parent
 * @param {Content} content
 */
export function fill(parent, content) {
  if (Array.isArray(content)) content.forEach((each) => fill(parent, each));
  else if (content) parent.append(content);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Content[]} content
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...content) {
  const made = Object.assign(document.createElement(tag), properties);
  fill(made, content);
  return made;
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {Content[]} content */
export const paragraph = (...content) => element("p", {}, content);

/** @param {Content[]} content */
export const muted = (...content) => element("p", { className: "muted" }, content);

/** @param {string} title */
export const heading = (title) => element("h3", {}, title);

/** @param {string} text */
export const badge = (text, tone = "") => element("span", { className: `badge ${tone}` }, text);

/**
 * @param {Address} address
 * @param {Content[]} content
 */
export const anchor = (address, ...content) => element("a", { href: hrefOf(address) }, content);

/**
 * A name that may break after its slashes.
 * @param {string} name
 */
export const breakable = (name) =>
  name.split(/(?<=\S\/)/).map((step) => [step, step.endsWith("/") && element("wbr", {})]);

/**
 * A path that breaks after its slashes, with a line number that stays with the end of the name.
 * @param {string} path
 * @param {number} [line]
 */
export function pathText(path, line) {
  const [, start, end] = /^(.*?)([^/]{0,12})$/su.exec(path) ?? [];
  return [breakable(start), element("span", { className: "whole" }, end, line && `:${line}`)];
}

/**
 * @param {Address} address
 * @param {Content} name
 * @param {Content} detail
 * @param {Content[]} badges
 */
export function row(address, name, detail, ...badges) {
  const content = [element("b", {}, name), badges, element("small", {}, detail)];
  return element("li", {}, element("a", { className: "row", href: hrefOf(address) }, content));
}

/**
 * A row with others below it.
 * @param {HTMLLIElement} item
 * @param {Content} rows
 */
export function nested(item, rows) {
  const list = element("ul", {}, rows);
  if (list.hasChildNodes()) item.append(list);
  return item;
}

/** @param {number} hidden */
function hiddenTests(hidden) {
  const link = element(
    "a",
    { href: hashOf({ ...opened.address, tests: true }) },
    `${count(hidden, "more", "more")} in tests`,
  );
  return muted(link);
}

/**
 * A titled list. What has `test` set is only counted, unless tests are shown.
 * @template {object} T
 * @param {string} title
 * @param {T[]} all
 * @param {(item: T) => HTMLLIElement} toRow
 * @param {{about?: Content, first?: number, total?: number}} options a line on what it holds, how many
 *   rows come first, and how many there are if these are not all
 * @returns {Content}
 */
export function section(title, all, toRow, { about, first = FIRST_ROWS, total } = {}) {
  if (all.length === 0) return [];
  const items = all.filter(isShown);
  const list = element("ul", {});
  const more = element("button", { type: "button" });
  /** @param {number} size */
  const grow = (size) => {
    fill(
      list,
      items.slice(list.children.length, size).map((item) => toRow(item)),
    );
    more.textContent =
      items.length > size + MORE_ROWS ? `Show ${count(MORE_ROWS, "more", "more")}` : `Show all ${items.length}`;
    more.hidden = size >= items.length;
  };
  more.onclick = () => {
    const size = list.children.length;
    unfolded.sizes.set(title, size + MORE_ROWS);
    grow(size + MORE_ROWS);
    list.children[size].querySelector("a")?.focus();
  };
  grow(unfolded.sizes.get(title) ?? first);
  const amount = `${items.length.toLocaleString("en")}${total && total > all.length ? ` of ${total.toLocaleString("en")}` : ""}`;
  const hidden = all.length - items.length;
  return element(
    "section",
    {},
    heading(`${title} (${amount})`),
    about && muted(about),
    list,
    more,
    hidden && hiddenTests(hidden),
  );
}
