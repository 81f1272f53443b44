// Types and pastes queries into the site in SITE, and prints the milliseconds that the slowest keystroke takes to search
// and lay out its results. As for every other row, a keystroke's time is its best of several. Each round loads the page
// again, since search remembers the words that it has seen.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launch } from "../../../../codegen/tests/publishing/scripts/browser.mjs";

const TYPED = ["acme-aadv-499", "acme-avda-499", "step 9876 failed", "tenant limit retry caller", "oder stpe faield", "teapots"];
const PASTED = [
  "Jan 2 10:00:00 api-prod-001 orders[812]: WARN the order could not pass step 77, tenant=t_1 code=ACME-AABC-409",
  '{"title":"Order step 4242 failed","status":442,"detail":"The order could not pass step 4242. Check it and try again."}',
];
const values = [...TYPED.flatMap((query) => [...query].map((_, at) => query.slice(0, at + 1))), ...PASTED];

async function timeEach(values) {
  const input = document.getElementById("query");
  const times = [];
  for (const value of values) {
    await new Promise(requestAnimationFrame);
    input.value = value;
    const start = performance.now();
    input.dispatchEvent(new Event("input"));
    document.getElementById("results").getBoundingClientRect();
    times.push(performance.now() - start);
  }
  return times;
}

const browser = await launch();
const page = await browser.newPage();
let best = values.map(() => Infinity);
for (let round = 0; round < 5; round++) {
  await page.goto(`${pathToFileURL(join(process.env.SITE, "index.html"))}?q=order`);
  await page.waitForSelector("#result-0");
  best = (await page.evaluate(timeEach, values)).map((time, at) => Math.min(time, best[at]));
}
console.log(Math.max(...best));
await browser.close();
