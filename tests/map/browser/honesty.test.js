// Nothing misleads: what was not read, what is an error, what is cut, and what is only text.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";

import { HOSTILE, write } from "./projects.js";
import { box, find, heading, listOf, mapOf, namesIn, onMap, open, panelText } from "./support.js";

onMap("a call into a service that was not read does not lack a route", "depot", async (page) => {
  assert.match((await box(page, "labels").textContent()) ?? "", /not read/);
  await open(page, "desk → labels");
  assert.deepEqual(await namesIn(page, "Other side not read"), ["POST /print/{}"]);
  assert.match(await panelText(page), /labels \(Swift\), which was not read/);
  assert.doesNotMatch(await panelText(page), /no.route|no such route/i);
});

onMap("a topic is unheard only where all that could listen was read", "depot", async (page) => {
  await find(page, "crate-stored");
  assert.match(await panelText(page), /A service that was not read may listen: labels \(Swift\)/);
  assert.doesNotMatch(await panelText(page), /no-listener|Nothing in the repository listens/);
  const { hash } = new URL(page.url());

  await page.goto(
    mapOf("depot", { edit: (root) => write(root, "labels/Sources/Topics.swift", 'let topic = "crate-stored"\n') }) +
      hash,
  );
  await page.getByText("has this name, and may listen: labels/Sources/Topics.swift").waitFor();
  await page.goto(mapOf("depot", { edit: (root) => rmSync(join(root, "labels/Sources"), { recursive: true }) }) + hash);
  await page.getByText("Nothing in the repository listens for this.").waitFor();
});

onMap("the number beside a warning sign counts errors", "depot", async (page) => {
  assert.equal(await page.locator(".link.drift title").textContent(), "desk → stock: 5 requests, 1 error");
  assert.equal(await page.locator(".link.drift text").textContent(), "⚠ 1");
  assert.equal(await box(page, "desk").locator(".errors").textContent(), "⚠ 1");
});

onMap("one list holds every request without a route, says why, and names the services", "depot", async (page) => {
  await page.getByLabel("Tests").check();
  await open(page, "Unlinked");
  const lists = ["Errors", "Notes", "Other side not read", "Target unknown", "To outside hosts"];
  assert.deepEqual(await Promise.all(lists.map((title) => namesIn(page, title))), [
    ["PUT /crates/{}/"],
    ["DELETE /shelves/"],
    ["POST /print/{}", "crate-stored"],
    ["GET {}"],
    ["GET /today", "GET /today"],
  ]);
  assert.match(
    await listOf(page, "Errors").innerText(),
    /An error fails roadsign check[^]*desk → stock[^]*stock has this path, but for another verb/,
  );
  assert.match(await listOf(page, "Notes").innerText(), /A note fails nothing\. The sender is a test/);
  await open(page, "PUT /crates/{}/");
  assert.deepEqual(await namesIn(page, "The other side has"), ["GET /crates/{pk}/"]);
});

onMap("an error that the baseline accepts is listed as that, and is not counted", "depot", async (page) => {
  const accepting = mapOf("depot", {
    edit: (root) => write(root, "roadsign.baseline", "wrong-verb desk -> stock PUT /crates/{}/\n"),
  });
  await page.goto(`${accepting}#unlinked`);
  await heading(page, "Unlinked");
  assert.deepEqual(
    [await namesIn(page, "Accepted"), await page.locator("#scene .drift").count()],
    [["PUT /crates/{}/"], 0],
  );
});

onMap("cut source is marked, holds the line that matters, and unfolds", "long", async (page) => {
  await find(page, "finish");
  await open(page, "toil");
  assert.match(await page.locator(".marked").innerText(), /^154\s+finish\(\)/);
  assert.deepEqual(await page.locator(".listing button").allTextContents(), [
    "⋯ 144 more lines above",
    "⋯ 27 more lines below",
  ]);
  await page.getByRole("button", { name: "more lines above" }).click();
  assert.deepEqual([await page.locator(".code-line").count(), await page.locator(".listing button").count()], [201, 0]);
});

onMap("past its size the map leaves source out, and says so", "kiln", async (page) => {
  await page.goto(mapOf("kiln", { flags: ["--max-source", "0"] }));
  await page.getByText("The source of 7 files is left out").waitFor();
  await find(page, "fire");
  assert.match(await panelText(page), /Its source is left out: this map holds at most 0 MB/);
  assert.deepEqual([await namesIn(page, "Callers"), await page.locator(".listing").count()], [["fire_all"], 0]);
});

onMap("secrets stay masked", "depot", async (page) => {
  await find(page, "API_TOKEN");
  assert.match(await page.locator(".listing").innerText(), /API_TOKEN = "\(masked\)"/);
  assert.doesNotMatch(await panelText(page), /planted/);
  await find(page, "SIGNING_SECRET");
  await open(page, "compose.yaml");
  assert.match(await panelText(page), /Its text is not in this map/);
});

onMap("hostile names and source stay text", "layered", async (page) => {
  for (const name of ["__proto__", HOSTILE]) {
    await find(page, name);
    await page.reload();
    await heading(page, name);
  }
  await open(page, "GET /things3/{key}");
  assert.ok((await page.locator(".listing").innerText()).includes(HOSTILE));
  assert.deepEqual(await page.evaluate(() => ["hacked" in window, document.images.length]), [false, 0]);
});
