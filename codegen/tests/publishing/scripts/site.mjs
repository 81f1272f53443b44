// Reads the site in the folder SITE as a person would, from a host that serves it under a path that it was not told of.
import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { host, visit } from "./visit.mjs";

const base = await host(process.env.SITE, "/some/base/");

async function search(page, query) {
  await page.fill("#query", query);
  await page.waitForSelector(".found:visible");
  return page.locator("#results a").evaluateAll((links) => links.map((link) => link.href.split("/some/base/")[1]));
}

const background = (page) => page.evaluate(() => getComputedStyle(document.body).backgroundColor);

visit("search finds codes, words, statuses, pasted bodies, currencies and attributes", `${base}errors/ACME-AUTH-401/`, async (page) => {
  assert.deepEqual(await search(page, "acme-card-402"), ["errors/ACME-CARD-402/", "errors/ACME-PAY-402/"]);
  assert.deepEqual(await search(page, "FUNDS insuff"), ["errors/ACME-PAY-402/"]);
  assert.deepEqual(await search(page, "acquirer"), ["errors/ACME-CARD-402/"]);
  assert.deepEqual(await search(page, "overdraft_rate"), ["errors/ACME-PAY-402/"]);
  assert.equal((await search(page, "429"))[0], "errors/HEPH-RATE-429/");
  assert.equal((await search(page, '{"status":401,"code":"ACME-AUTH-401"}'))[0], "errors/ACME-AUTH-401/");
  assert.equal((await search(page, "jpy"))[0], "currencies/#JPY");
  assert.equal((await search(page, "acme.cardholder"))[0], "attributes/#attribute-acme.cardholder");
  assert.deepEqual(await search(page, "([*zzz"), []);
  assert.match(await page.textContent("#tally"), /Nothing matches/);
});

visit("the keyboard alone searches and opens a result", base, async (page) => {
  await page.keyboard.press("/");
  await page.keyboard.type("declined");
  await page.waitForSelector("#result-1");
  await page.keyboard.press("Escape");
  assert.equal(await page.isVisible(".found"), false);
  await page.keyboard.press("Escape");
  await page.keyboard.press("Control+k");
  await page.keyboard.type("declined");
  await page.keyboard.press("ArrowDown");
  assert.equal(await page.getAttribute("#query", "aria-activedescendant"), "result-1");
  await page.keyboard.press("Enter");
  await page.waitForURL(`${base}errors/ACME-PAY-410/`);
  await page.keyboard.press("Tab");
  assert.equal(await page.textContent(":focus"), "Skip to the content");
});

visit("a link can carry a query, and a click opens a result", `${base}?q=session`, async (page) => {
  await page.click("#result-0");
  await page.waitForURL(`${base}errors/ACME-AUTH-401/`);
});

visit("a type URL works without its slash", `${base}errors/ACME-PAY-402`, async (page) => {
  assert.equal(await background(page), "rgb(255, 255, 255)");
  await page.click(".prose >> text=ACME-CARD-402");
  await page.waitForURL(`${base}errors/ACME-CARD-402/`);
});

visit("the site works from a disk", pathToFileURL(join(process.env.SITE, "index.html")).href, async (page) => {
  await page.fill("#query", "insufficient");
  await page.keyboard.press("Enter");
  await page.waitForSelector("h1:text('Insufficient funds')");
});

visit("pages read without scripts", base, async (page) => {
  assert.equal(await page.isVisible("#query"), false);
  await page.click("text=ACME-PAY-402");
  await page.click("label:has-text('Python')");
  assert.match(await page.innerText(".tabs pre:visible"), /ErrorCode\.PAY_402/);
}, { javaScriptEnabled: false });

visit("the theme follows the system until the reader chooses, and choices last", `${base}errors/ACME-PAY-402/`, async (page) => {
  assert.equal(await background(page), "rgb(15, 17, 21)");
  await page.click(".theme");
  await page.click("label:has-text('Go')");
  await page.goto(`${base}errors/ACME-CARD-402/`);
  assert.equal(await background(page), "rgb(255, 255, 255)");
  assert.match(await page.innerText(".tabs pre:visible"), /CodeCard402/);
}, { colorScheme: "dark" });

visit("the example can be copied", `${base}errors/ACME-PAY-402/`, async (page) => {
  await page.click(".copy >> nth=0");
  await page.waitForSelector("text=Copied");
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.equal(JSON.parse(copied.split("\n\n")[1]).code, "ACME-PAY-402");
}, { permissions: ["clipboard-read", "clipboard-write"] });

visit("markup in a registry stays text, on its page and in search", `${base}errors/ACME-TEXT-503/`, async (page) => {
  assert.match(await page.textContent("h1"), /^<img src=x onerror=alert\(1\)> "quoted"/);
  assert.match(await page.textContent(".prose"), /<script>alert\(3\)<\/script>/);
  assert.deepEqual(await page.locator(".prose a").evaluateAll((links) => links.map((link) => link.protocol)), ["https:"]);
  await search(page, "onerror");
  assert.match(await page.textContent("#result-0"), /<img src=x/);
  assert.equal(await page.locator("img, body script").count(), 0);
});

visit("a code's page loads no index until search is used", `${base}errors/ACME-PAY-402/`, async (page) => {
  const loaded = () => page.evaluate(() => performance.getEntriesByType("resource").filter((it) => /search-/.test(it.name)).length);
  assert.equal(await loaded(), 0);
  await search(page, "card");
  assert.equal(await loaded(), 4);
});

visit("Tab leaves a long list of results in one step", base, async (page) => {
  assert.equal((await search(page, "heph")).length, 12);
  await page.keyboard.press("Tab");
  assert.equal(await page.getAttribute(":focus", "class"), "theme needs-script");
});

visit("a retired code is marked wherever it is listed", `${base}errors/ACME-PAY-402/`, async (page) => {
  await search(page, "ACME-PAY-410");
  for (const list of [".side", ".codes", "#results"]) {
    assert.match(await page.textContent(`${list} a[href$="ACME-PAY-410/"]`), /Retired/, list);
  }
});

visit("the currencies' header row stays in view, above the row that a link names", `${base}currencies/#MXN`, async (page) => {
  const [header, row] = await Promise.all(["thead th >> nth=0", "#MXN"].map((it) => page.locator(it).boundingBox()));
  assert.ok(header.y >= 0 && header.y + header.height <= row.y, JSON.stringify([header, row]));
});
