// Serves the problem in the first argument, compressed and with a trailer, and records it with Playwright and curl.
import { execFile } from "node:child_process";
import { appendFileSync } from "node:fs";
import { createServer } from "node:http";
import { promisify } from "node:util";
import { brotliCompressSync } from "node:zlib";

import { launch } from "./browser.mjs";

const server = createServer((request, response) => {
  if (request.url !== "/pay") return response.end("<p>Shop</p>");
  response.writeHead(402, { "Content-Type": "application/problem+json", "Content-Encoding": "br", Trailer: "X-Took" });
  response.write(brotliCompressSync(process.argv[2]));
  response.addTrailers({ "X-Took": "3" });
  response.end();
});
await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
const origin = `http://127.0.0.1:${server.address().port}`;

const browser = await launch();
for (const [path, content] of [["embed.har", "embed"], ["attach.har", "attach"], ["attach.zip", "attach"]]) {
  const context = await browser.newContext({ recordHar: { path, content } });
  const page = await context.newPage();
  await page.goto(origin);
  const finished = page.waitForEvent("requestfinished", (request) => request.url().endsWith("/pay"));
  await page.evaluate(() => fetch("/pay").then((response) => response.text()));
  await finished;
  await context.close();
}
for (const flag of ["--compressed", "--raw", "--silent"]) {
  const flags = ["-si", "--noproxy", "*", flag, "-w", "%{http_code} in %{time_total}\\n", `${origin}/pay`];
  appendFileSync("curl.txt", (await promisify(execFile)("curl", flags, { encoding: "buffer" })).stdout);
}
await browser.close();
server.close();
