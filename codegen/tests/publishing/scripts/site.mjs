// Reads the site in the folder SITE as a person would, from a host that serves it under a base path.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch, tools } from "./browser.mjs";

const TYPES = { ".css": "text/css", ".js": "text/javascript", ".json": "application/json", ".svg": "image/svg+xml" };
const PAGES = ["", "statuses/", "attributes/", "currencies/", "errors/ACME-PAY-402/", "errors/ACME-PAY-410/", "errors/ACME-TEXT-503/"];

// Like some real hosts, this one answers a folder's address without redirecting to add the slash.
const server = createServer(async (request, response) => {
  const path = new URL(request.url, "http://localhost").pathname.match(/^\/some\/base(\/.*)/)?.[1];
  const body = path && (await readFile(join(process.env.SITE, path, extname(path) ? "" : "index.html")).catch(() => null));
  response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(path ?? "")] ?? "text/html" }).end(body);
}).listen(0, "127.0.0.1");
await once(server, "listening");
const base = `http://127.0.0.1:${server.address().port}/some/base/`;
const browser = await launch();
after(() => browser.close().then(() => server.close()));

/** A test with a page of its own, which fails if a script throws or opens a dialog, or a request leaves the site. */
function visit(name, path, run, options = {}) {
  test(name, async () => {
    const page = await browser.newPage(options);
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => dialog.dismiss(faults.push(`dialog ${dialog.message()}`)));
    page.on("request", (request) => /^(file:|http:\/\/127\.0\.0\.1:)/.test(request.url()) || faults.push(request.url()));
    await page.goto(new URL(path, base).href);
    await run(page);
    await page.close();
    assert.deepEqual(faults, []);
  });
}

async function search(page, query) {
  await page.fill("#query", query);
  await page.waitForSelector(".found:visible");
  return page.locator("#results a").evaluateAll((links) => links.map((link) => link.href.split("/some/base/")[1]));
}

const background = (page) => page.evaluate(() => getComputedStyle(document.body).backgroundColor);

visit("search finds codes, words, statuses, pasted bodies, currencies and attributes", "errors/ACME-AUTH-401/", async (page) => {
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

visit("the keyboard alone searches and opens a result", "", async (page) => {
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

visit("a link can carry a query, and a click opens a result", "?q=session", async (page) => {
  await page.click("#result-0");
  await page.waitForURL(`${base}errors/ACME-AUTH-401/`);
});

visit("a type URL works without its slash", "errors/ACME-PAY-402", async (page) => {
  assert.equal(await background(page), "rgb(255, 255, 255)");
  await page.click(".prose >> text=ACME-CARD-402");
  await page.waitForURL(`${base}errors/ACME-CARD-402/`);
});

visit("the site works from a disk", pathToFileURL(join(process.env.SITE, "index.html")).href, async (page) => {
  await page.fill("#query", "insufficient");
  await page.keyboard.press("Enter");
  await page.waitForSelector("h1:text('Insufficient funds')");
});

visit("pages read without scripts", "", async (page) => {
  assert.equal(await page.isVisible("#query"), false);
  await page.click("text=ACME-PAY-402");
  await page.click("label:has-text('Python')");
  assert.match(await page.innerText(".tabs pre:visible"), /ErrorCode\.PAY_402/);
}, { javaScriptEnabled: false });

visit("the theme follows the system until the reader chooses, and choices last", "errors/ACME-PAY-402/", async (page) => {
  assert.equal(await background(page), "rgb(15, 17, 21)");
  await page.click(".theme");
  await page.click("label:has-text('Go')");
  await page.goto(`${base}errors/ACME-CARD-402/`);
  assert.equal(await background(page), "rgb(255, 255, 255)");
  assert.match(await page.innerText(".tabs pre:visible"), /CodeCard402/);
}, { colorScheme: "dark" });

visit("the example can be copied", "errors/ACME-PAY-402/", async (page) => {
  await page.click(".copy >> nth=0");
  await page.waitForSelector("text=Copied");
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.equal(JSON.parse(copied.split("\n\n")[1]).code, "ACME-PAY-402");
}, { permissions: ["clipboard-read", "clipboard-write"] });

visit("markup in a registry stays text, on its page and in search", "errors/ACME-TEXT-503/", async (page) => {
  assert.match(await page.textContent("h1"), /^<img src=x onerror=alert\(1\)> "quoted"/);
  assert.match(await page.textContent(".prose"), /<script>alert\(3\)<\/script>/);
  assert.deepEqual(await page.locator(".prose a").evaluateAll((links) => links.map((link) => link.protocol)), ["https:"]);
  await search(page, "onerror");
  assert.match(await page.textContent("#result-0"), /<img src=x/);
  assert.equal(await page.locator("img, body script").count(), 0);
});

visit("no page is wider than a phone", "", async (page) => {
  for (const path of PAGES) {
    await page.goto(base + path);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, path);
  }
}, { viewport: { width: 360, height: 740 } });

for (const colorScheme of ["light", "dark"]) {
  visit(`axe finds no accessibility fault in the ${colorScheme} theme`, "", async (page) => {
    for (const path of PAGES) {
      await page.goto(base + path);
      if (path === "attributes/") await search(page, "card");
      await page.evaluate(tools("axe-core").source);
      const { violations } = await page.evaluate(() => axe.run());
      assert.deepEqual(violations.map(({ id, nodes }) => `${path} ${id}: ${nodes[0].html}`), []);
    }
  }, { colorScheme });
}
