// Keeps the page in step with its address, so that links, Back and Forward work as on any site.
import { hashOf, hrefOf, opened, parseHash } from "./address.js";
import { data } from "./model/data.js";
import { breakable, byId, element, fill, unfolded } from "./panel/elements.js";
import { viewAt } from "./views/index.js";

/** @import { Address } from "./address.js" */
/** @import { Graph } from "./graph/graph.js" */

/**
 * What Back restores of a view, beside its address.
 * @typedef {object} Visit
 * @property {number} scroll
 * @property {Map<string, number>} sizes how far its lists were unfolded
 * @property {{within: string, href?: string, nth: number}} focus an element by its id, or a link in one
 */

export const searchBox = /** @type {HTMLInputElement} */ (byId("search"));
export const testsBox = /** @type {HTMLInputElement} */ (byId("tests"));

/**
 * @param {string} within
 * @param {string | undefined} href
 */
const linksTo = (within, href) =>
  [...byId(within).querySelectorAll("a")].filter((it) => it.getAttribute("href") === href);

/**
 * @param {Element | null} used
 * @returns {Visit["focus"]}
 */
function describeFocus(used) {
  const [within, href] = [
    used?.closest("#panel, #graph, #search")?.id ?? "panel",
    used?.getAttribute("href") ?? undefined,
  ];
  return { within, href, nth: linksTo(within, href).findIndex((it) => it === used) };
}

/** @param {Visit} visit */
function restore({ scroll, focus }) {
  const fallback = focus.within === "panel" ? byId("title") : byId(focus.within);
  (linksTo(focus.within, focus.href)[focus.nth] ?? fallback).focus({ preventScroll: true });
  byId("panel").scrollTop = scroll;
}

export class Navigation {
  /** @type {Map<number, Visit>} */
  #visits = new Map();
  /** The history's entry that is on show, and a count of showings, by which a slow one gives way. */
  #entry = 0;
  #showings = 0;

  /** @param {Graph} graph */
  constructor(graph) {
    this.graph = graph;
    history.scrollRestoration = "manual";
    window.onpopstate = () => {
      this.#leave(document.activeElement);
      void this.arrive();
    };
  }

  /** Shows what the browser's own address names. */
  async arrive() {
    this.#entry = history.state?.entry ?? Math.random();
    history.replaceState({ entry: this.#entry }, "");
    const visit = this.#visits.get(this.#entry);
    if (!(await this.#show(parseHash(location.hash), visit?.sizes))) return;
    if (visit) return restore(visit);
    byId("title").focus({ preventScroll: true });
    if (opened.address.line) byId("panel").querySelector(".marked")?.scrollIntoView({ block: "nearest" });
  }

  /**
   * Follows a link. A click does not focus one in every browser, so it is named.
   * @param {string} hash
   * @param {Element | null} [link]
   */
  go(hash, link = document.activeElement) {
    this.#leave(link);
    if (hashOf(parseHash(hash)) === hashOf(opened.address)) history.replaceState(null, "", hash);
    else history.pushState(null, "", hash);
    return this.arrive();
  }

  /**
   * A search is one entry of the history, however many keys it takes.
   * @param {string} q
   */
  search(q) {
    if (!opened.address.q) {
      this.#leave(null);
      history.pushState({ entry: (this.#entry = Math.random()) }, "");
    }
    return this.#replace({ ...opened.address, q });
  }

  /** @param {boolean} tests */
  async showTests(tests) {
    const scroll = byId("panel").scrollTop;
    await this.#replace({ ...opened.address, tests }, unfolded.sizes);
    byId("panel").scrollTop = scroll;
  }

  /** @param {Element | null} used */
  #leave(used) {
    this.#visits.set(this.#entry, {
      scroll: byId("panel").scrollTop,
      sizes: unfolded.sizes,
      focus: describeFocus(used),
    });
  }

  /**
   * @param {Address} address
   * @param {Visit["sizes"]} [sizes]
   */
  #replace(address, sizes) {
    history.replaceState(history.state, "", hashOf(address));
    return this.#show(address, sizes);
  }

  /**
   * @param {Address} address
   * @param {Visit["sizes"]} sizes
   * @returns {Promise<boolean>} whether it was shown, and not overtaken by a later address
   */
  async #show(address, sizes = new Map()) {
    const showing = ++this.#showings;
    [opened.address, unfolded.sizes] = [address, sizes];
    if (searchBox.value !== (address.q ?? "")) searchBox.value = address.q ?? "";
    testsBox.checked = address.tests === true;
    byId("home").setAttribute("href", hrefOf({ at: "" }));
    const { title, pageTitle = title, above, content, picture } = await viewAt(address);
    if (showing !== this.#showings) return false;
    document.title = `${pageTitle} · ${data.title} · roadsign map`;
    byId("panel").replaceChildren();
    fill(byId("panel"), [above, element("h2", { id: "title", tabIndex: -1 }, breakable(title)), content]);
    byId("panel").scrollTop = 0;
    this.graph.show(picture);
    return true;
  }
}
