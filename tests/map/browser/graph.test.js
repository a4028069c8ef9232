// The graph: it can be moved, and it stays legible however large the system is.
import assert from "node:assert/strict";

import { ROUTES_EACH, SERVICES } from "./projects.js";
import { box, boxesInSight, find, heading, listOf, namesIn, onMap, open, panelText, PHONE } from "./support.js";

/** @import { Page } from "playwright-core" */

/** In pixels. */
const LEGIBLE = 10;

/** @type {(page: Page, name: string) => Promise<{x: number, y: number, width: number, height: number}>} */
const placeOf = async (page, name) =>
  (await box(page, name).locator("rect").boundingBox()) ?? assert.fail(`${name} is not drawn`);

/** @param {Page} page */
const cameraOf = (page) => page.locator("#scene").getAttribute("transform");

onMap("a line opens its routes, each with its senders", "shop", async (page) => {
  const line = page.locator("#graph").getByRole("link", { name: "web → orders" }).locator(".line");
  const { x, y } = await line.evaluate((/** @type {SVGPathElement} */ path) => {
    const point = path.getPointAtLength(path.getTotalLength() / 3).matrixTransform(path.getScreenCTM() ?? undefined);
    return { x: point.x, y: point.y };
  });
  await page.mouse.click(x, y);
  await heading(page, "web → orders");
  assert.match(
    await panelText(page),
    /POST \/orders[^]*POST \/api\/orders\s+web → orders · web\/src\/api\/shop\.ts:19/,
  );
});

onMap("the mouse pans and zooms, and a drag is not a click", "shop", async (page) => {
  const start = await placeOf(page, "orders");
  await page.mouse.move(start.x + 10, start.y + 10);
  await page.mouse.down();
  await page.mouse.move(start.x + 110, start.y + 60, { steps: 5 });
  await page.mouse.up();
  const moved = await placeOf(page, "orders");
  assert.deepEqual([moved.x - start.x, moved.y - start.y].map(Math.round), [100, 50]);
  assert.equal(new URL(page.url()).hash, "");
  const camera = await cameraOf(page);
  await page.mouse.wheel(0, -200);
  await page.locator(`#scene:not([transform="${camera}"])`).waitFor();
  assert.ok((await placeOf(page, "orders")).width > 1.4 * start.width);
  await page.getByRole("button", { name: "Fit" }).click();
  assert.deepEqual(await placeOf(page, "orders"), start);
});

onMap("the keyboard pans the graph, and Tab brings a service back into sight", "shop", async (page) => {
  await page.locator("#graph").focus();
  for (let step = 0; step < 30; step++) await page.keyboard.press("ArrowRight");
  assert.ok((await placeOf(page, "orders")).x < 0);
  await page.keyboard.press("Tab");
  const name = (await page.locator(".box:focus title").textContent()) ?? "";
  assert.ok((await placeOf(page, name)).x > 0);
  await page.keyboard.press("Enter");
  await heading(page, name);
});

onMap("40 services in layers fit the window, legible, with no line under a box", "layered", async (page) => {
  assert.match(
    await panelText(page),
    new RegExp(`${SERVICES} services, ${(SERVICES * ROUTES_EACH).toLocaleString("en")} routes`),
  );
  const { names, letters } = await boxesInSight(page);
  assert.ok(names.length === SERVICES && letters >= LEGIBLE, `${names.length} names of ${letters} pixels`);
  const crossings = await page.evaluate(() => {
    const boxes = [...document.querySelectorAll(".box rect")].map((it) => it.getBoundingClientRect());
    return [.../** @type {NodeListOf<SVGPathElement>} */ (document.querySelectorAll(".line"))].map((line) => {
      const points = Array.from({ length: 50 }, (_, at) =>
        line.getPointAtLength(((at + 1) / 50) * line.getTotalLength()),
      );
      const onScreen = points.map((point) => point.matrixTransform(line.getScreenCTM() ?? undefined));
      return onScreen.some(({ x, y }) =>
        boxes.some((it) => it.left < x && x < it.right && it.top < y && y < it.bottom),
      );
    });
  });
  assert.deepEqual(new Set(crossings), new Set([false]));
});

onMap("45 tangled services are all legible at once", "tangled", async (page) => {
  const { names, letters } = await boxesInSight(page);
  assert.ok(names.length === 45 && letters >= LEGIBLE, `${names.length} names of ${letters} pixels`);
});

for (const [device, options] of Object.entries({ desk: {}, phone: PHONE })) {
  onMap(
    `among 300 services, choosing one brings it and its neighbours into view on a ${device}`,
    "vast",
    async (page) => {
      assert.match(await page.locator("#caption").innerText(), /the 60 best connected of 300 services/);
      await find(page, "service-250");
      const { names, letters } = await boxesInSight(page);
      assert.deepEqual(
        names,
        [230, 243, 249, 250, 251, 257, 270].map((it) => `service-${it}`),
      );
      assert.ok(letters >= LEGIBLE, `${letters} pixels`);
    },
    options,
  );
}

onMap("choosing a service that was panned out of sight brings it back", "shop", async (page) => {
  await page.locator("#graph").focus();
  for (let step = 0; step < 30; step++) await page.keyboard.press("ArrowRight");
  await open(page, "shipping");
  assert.deepEqual((await boxesInSight(page)).names, ["orders", "shipping", "web"]);
});

onMap("a resize keeps the camera", "shop", async (page) => {
  await page.getByRole("button", { name: "Zoom in" }).click();
  const before = await placeOf(page, "orders");
  await page.setViewportSize({ width: 1000, height: 1100 });
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  assert.deepEqual(await placeOf(page, "orders"), before);
});

onMap("a topic that joins many services is one box, and not a link for each pair", "chatty", async (page) => {
  assert.match(await panelText(page), /80 services, 80 routes, 160 links/);
  await box(page, "news").click();
  await heading(page, "news");
  assert.match(await panelText(page), /SENDERS \(80\)[^]*LISTENERS \(80\)/);
  await listOf(page, "Senders").locator(".row").first().click();
  await listOf(page, "Reaches").getByRole("button", { name: "Show all 80" }).click();
  assert.equal((await namesIn(page, "Reaches")).length, 80);
});
