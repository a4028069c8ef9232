// An address is the whole view, and the history works as on any site.
import assert from "node:assert/strict";

import { times, write } from "./projects.js";
import { box, find, heading, listOf, mapOf, namesIn, onMap, open, panelText, search } from "./support.js";

/** @import { Page } from "playwright-core" */

/** @param {Page} page */
const hashOf = (page) => new URL(page.url()).hash;

/**
 * Adds what sorts before everything else, and so many hosts that they are drawn as one.
 * @param {string} root
 */
function grow(root) {
  const requests = times(8, (at) => `export const ask${at} = () => fetch("https://a${at}.example.com/");\n`);
  write(root, "aaa/package.json", '{"name": "aaa", "scripts": {"start": "node a.js"}}');
  write(root, "aaa/a.js", `${requests.join("")}export const first = () => fetch("http://stock/health/");\n`);
}

onMap("a link holds the search and the Tests box", "depot", async (page) => {
  await search(page, "listsCrates");
  assert.deepEqual(await namesIn(page, "Functions and types"), []);
  await page.getByLabel("Tests").check();
  const url = page.url();
  await page.goto("about:blank");
  await page.goto(url);
  await heading(page, "Search: listsCrates");
  assert.deepEqual(
    [await page.getByLabel("Search").inputValue(), await page.getByLabel("Tests").isChecked()],
    ["listsCrates", true],
  );
  await open(page, "listsCrates");
  assert.ok(await page.getByLabel("Tests").isChecked());
});

onMap("links survive a rewritten map, with or without tests", "depot", async (page) => {
  const views = new Map();
  for (const title of ["stock", "weather.example.com", "getCrateById", "POST /crates/", "crates", "views.py"]) {
    await find(page, title);
    views.set(hashOf(page), title);
  }
  await find(page, "desk");
  await open(page, "desk → stock");
  views.set(hashOf(page), "desk → stock").set("#outside", "outside hosts").set("#package:stock/stock/", "stock/stock/");

  const later = mapOf("depot", { edit: grow });
  await page.goto(later);
  await box(page, "outside hosts").waitFor();
  for (const tests of ["0", "1"]) {
    for (const [hash, title] of views) {
      await page.goto(`${later}${hash}${hash.includes("?") ? "&" : "?"}tests=${tests}`);
      await heading(page, title);
    }
  }
});

onMap("an unknown link says so", "shop", async (page) => {
  const unknown = [
    "s3",
    "sym:0000000000",
    "service:gone",
    "file:gone.py",
    "package:gone/",
    "service:web?to=service:gone&by=request",
    "guard:gone",
    "%E0%A4%A",
    "constructor",
  ];
  for (const hash of unknown) {
    await page.goto(`${mapOf("shop")}#${hash}`);
    await heading(page, "Unknown link");
    await page.getByRole("link", { name: "Go to the overview" }).click();
    await heading(page, "Overview");
  }
});

onMap("Back returns to the results, unfolded, at their scroll position and focus", "layered", async (page) => {
  await page.getByLabel("Search").pressSequentially("things");
  await listOf(page, "Routes").getByRole("button", { name: "Show all 1000" }).click();
  const chosen = listOf(page, "Routes").locator(".row").nth(700);
  await chosen.scrollIntoViewIfNeeded();
  const where = () => chosen.evaluate((row) => [row.getBoundingClientRect().top, row === document.activeElement]);
  const [[top], name] = [await where(), await chosen.locator("b").innerText()];
  await chosen.click();
  await heading(page, name);
  assert.equal(await page.getByLabel("Search").inputValue(), "");
  await page.goBack();
  await heading(page, "Search: things");
  assert.deepEqual([await page.getByLabel("Search").inputValue(), ...(await where())], ["things", top, true]);
  await page.goBack();
  await heading(page, "Overview");
});

onMap("each view has its own title", "shop", async (page) => {
  const titles = [await page.title()];
  for (const [query, title] of [
    ["orders", "orders"],
    ["POST /orders", "POST /orders"],
    ["create_charge", "create_charge"],
    ["cards.py", "cards.py"],
  ]) {
    await page.goto(`${mapOf("shop")}#?q=${encodeURIComponent(query)}`);
    await open(page, title);
    titles.push(await page.title());
  }
  assert.deepEqual(
    titles.map((it) => it.replace(" · shop · roadsign map", "")),
    ["Overview", "orders", "POST /orders of orders", "create_charge in charges.py", "payments/payments/cards.py"],
  );
});

onMap(
  "the theme follows the system until it is chosen, and is then remembered",
  "shop",
  async (page) => {
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const dark = await background();
    await page.getByRole("button", { name: "Theme" }).click();
    await page.reload();
    await heading(page, "Overview");
    assert.deepEqual([dark, await background()], ["rgb(18, 22, 29)", "rgb(246, 247, 249)"]);
  },
  { colorScheme: "dark" },
);

onMap("test clients appear on request", "shop", async (page) => {
  assert.doesNotMatch(await panelText(page), /payments → payments\s+1 request/);
  await page.getByLabel("Tests").check();
  assert.match(await panelText(page), /payments → payments\s+1 request/);
});
