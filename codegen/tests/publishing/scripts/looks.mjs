// Looks at each kind of page of the site in SITE, whose names are long: on a phone, and through axe-core.
import assert from "node:assert/strict";
import { tools } from "./browser.mjs";
import { host, visit } from "./visit.mjs";

const base = await host(process.env.SITE, "/");
const PAGES = [
  "", "statuses/", "attributes/", "currencies/", "changelog/", "events/", "events/housekeeping.task.completed/",
  "events/unit.status_changed/", "errors/ACME-PAY-402/", "errors/ACME-PAY-410/", "errors/ACME-TEXT-503/", "errors/ACME-PAY-499",
];

async function open(page, path) {
  await page.goto(base + path);
  if (path.endsWith("499")) await page.waitForSelector("#near a");
  if (path !== "attributes/") return;
  await page.fill("#query", "declined");
  await page.waitForSelector("#result-1 code:visible");
}

/** Runs in the page. Each word that is split over two lines, or that reaches past the screen or a box that clips it. */
function damagedWords() {
  const damaged = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const range = new Range();
  for (let text; (text = walker.nextNode()); ) {
    // A result's summary ends in an ellipsis.
    if (text.parentElement.closest(".skip, #results small")) continue;
    const edge = (text.parentElement.closest(".panel, .found, .codes, nav") ?? document.body).getBoundingClientRect().right;
    for (const word of text.data.matchAll(/(?<![A-Za-z\d])[A-Za-z\d]{2,30}(?![A-Za-z\d])/g)) {
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      const boxes = [...range.getClientRects()].filter((box) => box.width > 0);
      if (boxes.some((box) => box.top !== boxes[0].top || box.right > edge + 1)) damaged.push(word[0]);
    }
  }
  return damaged;
}

visit("on a phone with a wide font, nothing is cut, split or wider than the screen", base, async (page) => {
  for (const path of PAGES) {
    await open(page, path);
    const fonts = `:root { --mono: "DejaVu Sans Mono" } body { font-family: "DejaVu Sans" } .codes { content-visibility: visible }`;
    await page.addStyleTag({ content: fonts });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, path);
    assert.deepEqual([path, ...(await page.evaluate(damagedWords))], [path]);
  }
}, { viewport: { width: 360, height: 740 } });

for (const colorScheme of ["light", "dark"]) {
  visit(`axe finds no accessibility fault in the ${colorScheme} theme`, base, async (page) => {
    for (const path of PAGES) {
      await open(page, path);
      await page.evaluate(tools("axe-core").source);
      const { violations } = await page.evaluate(() => axe.run({ resultTypes: ["violations"] }));
      assert.deepEqual(violations.map(({ id, nodes }) => `${path} ${id}: ${nodes[0].html}`), []);
    }
  }, { colorScheme });
}
