// Every level has a view: system, service, package, file, function, route, table and guard.
import assert from "node:assert/strict";

import { box, boxesInSight, find, heading, listOf, namesIn, onMap, open, panelText } from "./support.js";

onMap("clicks lead from the system down to a function, and the levels above lead back", "shop", async (page) => {
  await box(page, "payments").click();
  await heading(page, "payments");
  await open(page, "Packages", "payments/payments/");
  await box(page, "charges.py").click();
  await heading(page, "charges.py");
  assert.deepEqual(await namesIn(page, "Uses"), ["cards.py", "tasks.py"]);
  await open(page, "create_charge");
  await page.getByRole("navigation").getByRole("link", { name: "charges.py" }).click();
  await heading(page, "charges.py");
});

onMap("one service opens on its packages, with their cycle marked", "kiln", async (page) => {
  assert.deepEqual((await boxesInSight(page)).names, ["__init__.py", "firing/", "pots/", "units/"]);
  assert.deepEqual(await page.locator(".box.cycle title").allTextContents(), ["firing/", "pots/"]);
  assert.deepEqual(await page.locator(".link.closing title").allTextContents(), ["pots/ → firing/: from 1 file"]);
  assert.deepEqual(await namesIn(page, "Dependencies inside"), [
    "firing/ → pots/",
    "firing/ → units/",
    "pots/ → firing/",
    "pots/ → units/",
  ]);
  await listOf(page, "Closing a cycle").getByRole("link").click();
  await heading(page, "kiln/pots/ → kiln/firing/");
  await page.getByText("from kiln.firing.schedule import cool_down").waitFor();
  await page.getByRole("link", { name: "kiln/pots/", exact: true }).click();
  await heading(page, "kiln/pots/");
  assert.deepEqual(
    [await namesIn(page, "Uses"), await namesIn(page, "Used by")],
    [["kiln/units/", "kiln/firing/"], ["kiln/firing/"]],
  );
});

onMap("a function has its source, callers, possible callers and callees", "kiln", async (page) => {
  await find(page, "Pot.glaze");
  assert.match(await page.locator(".listing").innerText(), /def glaze\(self\):\s+6\s+return celsius\(1800\)/);
  assert.deepEqual(await namesIn(page, "Callers"), ["fire"]);
  assert.deepEqual(await namesIn(page, "Callees"), ["celsius"]);
  await listOf(page, "Possible callers").getByText("return thing.glaze()").waitFor();
  assert.deepEqual(await namesIn(page, "Possible callers"), ["touch_up"]);
  assert.deepEqual((await boxesInSight(page)).names, ["Pot.glaze", "Teapot.glaze", "celsius", "fire"]);
  await open(page, "Teapot.glaze");
  assert.deepEqual(await namesIn(page, "Callers by dispatch"), ["fire"]);
  await open(page, "fire");
  await page.locator(".listing").getByRole("link", { name: "celsius" }).click();
  await heading(page, "celsius");
  assert.match(await listOf(page, "Callers").innerText(), /1 more in tests/);
});

onMap("every row of a trace opens", "shop", async (page) => {
  await find(page, "POST /orders");
  const names = await namesIn(page, "Trace");
  assert.ok(
    ["DefaultOrderService.place", "POST /v1/charges", "send_receipt"].every((name) => names.includes(name)),
    `${names}`,
  );
  for (const [at, name] of names.entries()) {
    await listOf(page, "Trace").locator(".row").nth(at).click();
    await (name ? heading(page, name) : page.locator(".marked").waitFor());
    await page.goBack();
    await heading(page, "POST /orders");
  }
});

onMap("a route shows its declaration, and the method for its verb or that this is inherited", "depot", async (page) => {
  await find(page, "POST /crates/");
  assert.match(
    await panelText(page),
    /Declared at stock\/stock\/urls\.py:6[^]*"post": "create"[^]*CrateViewSet\.create[^]*def create/,
  );
  assert.doesNotMatch(await panelText(page), /def retrieve/);
  await find(page, "GET /crates/");
  assert.match(await panelText(page), /Inherited: CrateViewSet has no method of its own for GET/);
  assert.doesNotMatch(await panelText(page), /def create|crate-stored/);
  await find(page, "GET /shelves/");
  assert.match(await panelText(page), /ListingView\.get, which ShelfView inherits/);
});

onMap("a table shows who writes and reads it, and whether services share it", "depot", async (page) => {
  assert.deepEqual(await namesIn(page, "Shared tables"), ["crates"]);
  await open(page, "Tables");
  assert.deepEqual(await namesIn(page, "Tables of one service"), ["shelves"]);
  await open(page, "crates");
  assert.match(await panelText(page), /Shared between services: written by stock; read by audit and stock/);
  assert.deepEqual(await namesIn(page, "Written by"), ["CrateViewSet.create"]);
  assert.deepEqual(await namesIn(page, "Read by"), ["total_weight", "CrateViewSet.retrieve"]);
});

onMap("a guard lists its routes, and so does the lack of one", "depot", async (page) => {
  await find(page, "POST /crates/");
  await page.getByRole("link", { name: "IsAuthenticated", exact: true }).click();
  await heading(page, "IsAuthenticated");
  assert.deepEqual((await namesIn(page, "Routes behind it")).sort(), [
    "GET /crates/",
    "GET /crates/{pk}/",
    "POST /crates/",
  ]);
  await find(page, "stock");
  await open(page, "No guard", "No guard in stock");
  assert.deepEqual(await namesIn(page, "Routes"), ["GET /shelves/", "ANY /health/"]);
});

onMap("an empty repository has a page too", "empty", async (page) => {
  assert.match(await panelText(page), /0 routes, 0 links/);
  assert.equal(await page.locator(".link").count(), 0);
});
