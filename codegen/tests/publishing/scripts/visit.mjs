// A static host for the built sites, and tests that visit them in Chromium.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, test } from "node:test";
import { launch } from "./browser.mjs";

const TYPES = { ".css": "text/css", ".js": "text/javascript", ".json": "application/json", ".svg": "image/svg+xml" };
const browser = await launch();
after(() => browser.close());

/** Serves `folder` at `base`, and gives its address. Like some real hosts, it does not redirect to add a slash. */
export async function host(folder, base) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    if (!`${pathname}/`.startsWith(base)) return response.writeHead(404).end();
    const path = pathname.slice(base.length);
    const read = (...names) => readFile(join(folder, ...names)).catch(() => null);
    const file = await read(path);
    const body = file ?? (await read(path, "index.html"));
    const type = (file && TYPES[extname(path)]) ?? "text/html";
    response.writeHead(body ? 200 : 404, { "content-type": type }).end(body ?? (await read("404.html")));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}${base}`;
}

/** A test with a page of its own, which fails if a script throws or opens a dialog, or a request leaves the site. */
export function visit(name, address, run, options = {}) {
  test(name, async () => {
    const page = await browser.newPage(options);
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => dialog.dismiss(faults.push(`dialog ${dialog.message()}`)));
    page.on(
      "request",
      (request) => /^(file:|http:\/\/127\.0\.0\.1:)/.test(request.url()) || faults.push(request.url()),
    );
    await page.goto(address);
    await run(page);
    await page.close();
    assert.deepEqual(faults, []);
  });
}
