// The search takes what engineers paste.
import assert from "node:assert/strict";

import { find, namesIn, onMap, panelText, search } from "./support.js";

onMap("a function, by its name in any spelling", "shop", async (page) => {
  const spellings = [
    "DefaultOrderService.place",
    "defaultorderservice::place",
    "shop.orders.DefaultOrderService#place(sku, 1)",
    "`DefaultOrderService.place()`",
  ];
  for (const query of spellings) await find(page, query, "DefaultOrderService.place");
  await find(page, "create_charge");
  await find(page, "refund_ch", "refund_charge");
});

onMap("a file, from any folder", "shop", async (page) => {
  for (const query of [
    "Pricing.java",
    "shop/orders/Pricing.java",
    "/home/me/shop/orders/src/main/java/shop/orders/Pricing.java",
  ]) {
    await find(page, query, "Pricing.java");
  }
});

onMap("a line opens the function around it, at that line", "shop", async (page) => {
  for (const query of ["OrderController.java:24", "at shop.orders.OrderController.create(OrderController.java:24)"]) {
    await find(page, query, "OrderController.create");
    assert.match(await page.locator(".marked").innerText(), /^24\s+return orders\.place/);
  }
  await find(page, 'File "/app/payments/charges.py", line 19, in create_charge', "create_charge");
  await find(page, "charges.py:1", "charges.py");
  await find(page, "charges.py:9999", "charges.py");
  assert.match(await panelText(page), /It has no line 9999/);
});

onMap("a concrete path or a whole URL finds the route that serves it", "shop", async (page) => {
  const refund = "POST /v1/charges/{order_id}/refund";
  for (const query of [
    "/v1/charges/42/refund",
    "post /v1/charges/42/refund HTTP/1.1",
    "https://me@payments:8000/v1/charges/42/refund?why=late#top",
  ]) {
    await find(page, query, refund);
  }
  await find(page, "POST https://shop.example.com/api/orders", "POST /orders");
  await search(page, "https://example.com/edge/v1/charges/42/refund");
  assert.deepEqual(await namesIn(page, "Routes that serve it"), [refund]);
  assert.match(await panelText(page), /without \/edge/);
  await search(page, "DELETE /v1/charges/42/refund");
  assert.match(await panelText(page), /Nothing matches/);
});

onMap("a table, by its own name or its model's", "depot", async (page) => {
  await find(page, "shelves");
  assert.deepEqual(await namesIn(page, "Models"), ["Shelf"]);
  await search(page, "Crate");
  assert.deepEqual(await namesIn(page, "Tables"), ["crates"]);
});

onMap("text that means something to a pattern or a URL is only text", "shop", async (page) => {
  for (const query of ["((([", "%E0%A4%A", "\\q+q", "?&=#", "http://"]) {
    await search(page, query);
    await page.reload();
    await page.getByText("Nothing matches").waitFor();
    assert.equal(await page.getByLabel("Search").inputValue(), query);
  }
});
