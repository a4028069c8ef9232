// Measures how long written maps take to open, and to answer a first search: `node ready.js PAGE...`.
// It is a benchmark, and stands here because it needs the tests' browser.
import { statSync } from "node:fs";
import { basename } from "node:path";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

const RUNS = 5;

/** @param {number[]} times in milliseconds */
function summary(times) {
  const seconds = times.toSorted((a, b) => a - b).map((it) => (it / 1000).toFixed(2));
  return `${seconds[RUNS >> 1]} (${seconds[0]}–${seconds.at(-1)})`;
}

/** Runs in the page: its age in milliseconds, once the frame with its heading has been painted. */
async function painted() {
  const frame = () => new Promise(requestAnimationFrame);
  while (!document.getElementById("title")) await frame();
  await frame().then(frame);
  return performance.now();
}

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
console.log("| page | MB | ready, s | first search, s |\n|---|---|---|---|");
for (const path of process.argv.slice(2)) {
  const [ready, searched] = /** @type {number[][]} */ ([[], []]);
  for (let run = 0; run < RUNS; run++) {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.goto(pathToFileURL(path).href, { waitUntil: "commit" });
    ready.push(await page.evaluate(painted));
    const start = await page.evaluate(() => performance.now());
    await page.getByLabel("Search").fill("get");
    searched.push((await page.evaluate(painted)) - start);
    await page.close();
  }
  console.log(
    `| ${basename(path)} | ${(statSync(path).size / 1e6).toFixed(1)} | ${summary(ready)} | ${summary(searched)} |`,
  );
}
await browser.close();
