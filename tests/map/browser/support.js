// Drives maps in Chromium. $ROADSIGN and $CHROMIUM name the programs; with $SCREENSHOTS, a folder,
// the last picture of each test is kept there.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

import { PROJECTS, REPOSITORY } from "./projects.js";

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */

/** @typedef {keyof typeof PROJECTS} Project */

export const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };

const roadsign = process.env.ROADSIGN ?? join(REPOSITORY, "target/debug/roadsign");
const scratch = mkdtempSync(join(tmpdir(), "roadsign-map-"));
/** @type {Browser} */
let browser;

before(async () => {
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
});

after(async () => {
  await browser?.close();
  rmSync(scratch, { recursive: true });
});

/**
 * Writes the map of a project, and gives its URL.
 * @param {Project} project
 * @param {{edit?: (root: string) => void, flags?: string[]}} [changes] to the project, and to the command
 */
export function mapOf(project, changes) {
  const folder = changes ? mkdtempSync(join(scratch, "changed-")) : scratch;
  const [root, page] = [join(folder, project), join(folder, `${project}.html`)];
  if (!existsSync(page)) {
    PROJECTS[project](root);
    changes?.edit?.(root);
    const env = { ...process.env, ROADSIGN_INDEX_DIR: `${root}.index` };
    execFileSync(roadsign, ["-C", root, "map", ...(changes?.flags ?? []), "-o", page], { env });
  }
  return pathToFileURL(page).href;
}

/**
 * Runs `steps` on a project's map. Any error, dialog or request of the page fails the test.
 * @param {string} title
 * @param {Project} project
 * @param {(page: Page) => Promise<void>} steps
 * @param {BrowserContextOptions} options
 */
export function onMap(title, project, steps, options = {}) {
  test(title, async () => {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, offline: true, ...options });
    page.setDefaultTimeout(15_000);
    /** @type {string[]} */
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => ["error", "warning"].includes(message.type()) && faults.push(message.text()));
    page.on("dialog", (dialog) => faults.push(dialog.message()));
    page.on("request", (request) => !request.isNavigationRequest() && faults.push(request.url()));
    try {
      await page.goto(mapOf(project));
      await heading(page, "Overview");
      await steps(page);
    } finally {
      if (process.env.SCREENSHOTS)
        await page.screenshot({ path: join(process.env.SCREENSHOTS, `${title.replace(/\W+/g, "-")}.png`) });
      await page.close();
      assert.deepEqual(faults, []);
    }
  });
}

/**
 * Waits for a view.
 * @type {(page: Page, text: string) => Promise<void>}
 */
export const heading = (page, text) => page.getByRole("heading", { level: 2, name: text, exact: true }).waitFor();

/** @param {Page} page */
export const panelText = (page) => page.locator("#panel").innerText();

/**
 * A list of the panel, by its title.
 * @param {Page} page
 * @param {string} title
 */
export const listOf = (page, title) =>
  page.locator("section").filter({ has: page.locator("h3", { hasText: new RegExp(`^${title} \\(`) }) });

/**
 * The names in a list's rows.
 * @type {(page: Page, title: string) => Promise<string[]>}
 */
export const namesIn = (page, title) => listOf(page, title).locator(".row b").allTextContents();

/**
 * Clicks the panel's row of this name, and waits for its view.
 * @param {Page} page
 * @param {string} name
 */
export async function open(page, name, title = name) {
  await page
    .locator("#panel .row")
    .filter({ has: page.getByText(name, { exact: true }) })
    .first()
    .click();
  await heading(page, title);
}

/** @type {(page: Page, query: string) => Promise<void>} */
export async function search(page, query) {
  await page.getByLabel("Search").fill(query);
  await page.getByRole("heading", { level: 2, name: /^Search: / }).waitFor();
}

/**
 * Opens the best result of a search.
 * @param {Page} page
 * @param {string} query
 */
export async function find(page, query, title = query) {
  await search(page, query);
  await page.keyboard.press("Enter");
  await heading(page, title);
}

/** @type {(page: Page, name: string) => import("playwright-core").Locator} */
export const box = (page, name) =>
  page.locator(".box").filter({ has: page.locator("title", { hasText: new RegExp(`^${name}$`) }) });

/**
 * The name of each box that is wholly in sight and not faded, and how high its letters are in pixels.
 * @param {Page} page
 */
export function boxesInSight(page) {
  return page.locator("#graph").evaluate((graph) => {
    const frame = graph.getBoundingClientRect();
    const boxes = [...graph.querySelectorAll(".box:not(.faded)")].filter((it) => {
      const { left, top, right, bottom } = it.getBoundingClientRect();
      return left >= frame.left && top >= frame.top && right <= frame.right && bottom <= frame.bottom;
    });
    const label = /** @type {SVGTextElement} */ (graph.querySelector(".box text"));
    const letters = parseFloat(getComputedStyle(label).fontSize) * (label.getScreenCTM()?.a ?? 0);
    return { names: boxes.map((it) => it.querySelector("title")?.textContent).sort(), letters };
  });
}
