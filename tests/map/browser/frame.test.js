// The panel and the controls: by keyboard, by mouse and on a phone.
import assert from "node:assert/strict";

import { boxesInSight, find, heading, onMap, PHONE, search } from "./support.js";

/** @import { Page } from "playwright-core" */

/** @param {Page} page */
const panelSize = async (page) => (await page.locator("#panel").boundingBox()) ?? assert.fail("there is no panel");

onMap("the first Tab is in the panel, however many boxes there are", "layered", async (page) => {
  await page.keyboard.press("Tab");
  assert.equal(await page.locator("#panel a:focus").count(), 1);
});

onMap("the keyboard alone finds a route, follows a link and goes back", "shop", async (page) => {
  await page.keyboard.press("/");
  await page.keyboard.type("post refund charges.py");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await heading(page, "POST /v1/charges/{order_id}/refund");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await heading(page, "payments");
  await page.keyboard.press("Escape");
  await heading(page, "Overview");
});

onMap("the panel can be widened by mouse and by keyboard, and stays so", "shop", async (page) => {
  const { x } = await panelSize(page);
  await page.mouse.move(x - 2, 400);
  await page.mouse.down();
  await page.mouse.move(640, 400, { steps: 3 });
  await page.mouse.up();
  assert.equal((await panelSize(page)).width, 800);
  await page.getByRole("separator").press("ArrowLeft");
  await page.reload();
  await heading(page, "Overview");
  assert.equal((await panelSize(page)).width, 860);
});

onMap("a file:line breaks at no width inside its number, or before it", "long", async (page) => {
  await search(page, "with_a_file_whose_name_goes_on_and_on.py:154");
  const heights = await page.locator("#panel .row small").evaluate((detail) => {
    const text = [...detail.querySelectorAll("span")]
      .flatMap((it) => [...it.childNodes])
      .find((it) => it.textContent === ":154");
    const range = new Range();
    range.setStart(text?.previousSibling ?? detail, 0);
    range.setEnd(text ?? detail, 4);
    return Array.from({ length: 300 }, (_, extra) => {
      detail.style.width = `${150 + extra}px`;
      return new Set([...range.getClientRects()].map((it) => it.top)).size;
    });
  });
  assert.deepEqual(new Set(heights), new Set([1]));
});

onMap(
  "a phone can hide the graph, and it comes back with the view that is open",
  "shop",
  async (page) => {
    const { height } = await panelSize(page);
    await page.getByRole("button", { name: "Hide graph" }).tap();
    assert.ok((await page.locator("#graph").isHidden()) && (await panelSize(page)).height > 1.7 * height);
    await find(page, "receipt_text");
    await page.getByRole("button", { name: "Show graph" }).tap();
    await page.locator(".box.chosen").waitFor();
    assert.deepEqual((await boxesInSight(page)).names, ["receipt_text", "send_receipt"]);
  },
  PHONE,
);

onMap(
  "on a phone every target suits a finger, and nothing scrolls sideways",
  "shop",
  async (page) => {
    for (const view of ["payments", "POST /orders", "DefaultOrderService.place"]) {
      await find(page, view);
      const sizes = await page.locator("button, label, #search, #home, .row, nav a").evaluateAll((targets) => {
        return targets
          .filter((it) => it.checkVisibility())
          .map((it) => [it.textContent, Math.min(it.getBoundingClientRect().width, it.getBoundingClientRect().height)]);
      });
      assert.ok(sizes.length > 10);
      assert.deepEqual(
        sizes.filter(([, size]) => Number(size) < 44),
        [],
      );
      assert.deepEqual(
        await page.locator("html, #panel").evaluateAll((all) => all.map((it) => it.scrollWidth > it.clientWidth)),
        [false, false],
      );
    }
  },
  PHONE,
);
