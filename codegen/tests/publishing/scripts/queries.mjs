// Pastes each query of a table into the search field. TABLES is a JSON list of pairs: a site's folder, and its table.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launch } from "./browser.mjs";

const browser = await launch();
const page = await browser.newPage();
const misses = [];
page.on("pageerror", (error) => misses.push(error.message));
for (const [site, table] of JSON.parse(process.env.TABLES)) {
  await page.goto(`${pathToFileURL(join(site, "statuses/index.html"))}?q=a`);
  await page.waitForSelector(".found:visible");
  for (const line of readFileSync(table, "utf8")
    .split("\n")
    .filter((line) => /^[^#]/.test(line))) {
    const [answers, query] = line.split(" <- ");
    await page.fill("#query", query.replaceAll("<LF>", "\n").replaceAll("<ESC>", "\x1b"));
    const found = await page.evaluate(() => [...document.querySelectorAll("#results a")].map((link) => link.href));
    const isAt = (at) => (answer) => found[at]?.endsWith(answer.includes("/") ? `/${answer}` : `/${answer}/`);
    if (!answers.split(", ").every((either, at) => either.split("|").some(isAt(at))))
      misses.push(`${line}: ${found.slice(0, 2)}`);
  }
}
await browser.close();
assert.deepEqual(misses, []);
