// Types queries into the index of the site in SITE, and prints the milliseconds that the slowest keystroke takes to
// search and lay out its results. As for every other row, a keystroke's time is its best of several.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launch } from "../../../../codegen/tests/publishing/scripts/browser.mjs";

const browser = await launch();
const page = await browser.newPage();
await page.goto(`${pathToFileURL(join(process.env.SITE, "index.html"))}?q=order`);
await page.waitForSelector("#result-0");
const slowest = await page.evaluate(async () => {
  const input = document.getElementById("query");
  const best = new Map();
  for (let round = 0; round < 5; round++) {
    for (const query of ["acme-ardv-499", "step 9876 failed", "tenant limit retry caller", "teapots"]) {
      for (let length = 1; length <= query.length; length++) {
        await new Promise(requestAnimationFrame);
        input.value = query.slice(0, length);
        const start = performance.now();
        input.dispatchEvent(new Event("input"));
        document.getElementById("results").getBoundingClientRect();
        best.set(input.value, Math.min(best.get(input.value) ?? Infinity, performance.now() - start));
      }
    }
  }
  return Math.max(...best.values());
});
console.log(slowest);
await browser.close();
