import assert from "node:assert/strict";
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { mock } from "node:test";

import { errorForFaults, insufficientFundsError } from "@shop/errors";
import { install } from "@shop/errors/express";
import express from "express";

const app = express();
install(app, { passThrough: ({ path }) => path === "/verbatim" });

const orders = express.Router().post("/", express.json(), (request, response) => {
  if (!Number.isInteger(request.body.quantity)) throw errorForFaults([{ path: ["quantity"], detail: "must be an integer" }]);
  response.sendStatus(201);
});
app.use("/orders", orders);

app.get("/ok", (_, response) => response.send("ok"));
app.get("/funds", () => {
  throw insufficientFundsError({ members: { balance: 30 }, headers: { "Retry-After": 60 }, instance: "/accounts/7" });
});
app.get("/crash", async () => {
  throw new Error("hunter2");
});
app.get("/private", (_request, _response, next) => {
  next(Object.assign(new Error("hunter2"), { status: 401, headers: { "WWW-Authenticate": "Bearer" } }));
});
app.get("/bare", (_, response) => response.status(429).set("Retry-After", "5").send("hunter2"));
app.get("/teapot", (_, response) => {
  response.writeHead(418, "hunter2", { "Content-Encoding": "gzip" });
  response.write("hunter2", () => response.end("hunter2"));
});
app.get("/verbatim", (_, response) => response.status(503).send("down"));
app.get("/not-json", () => {
  throw insufficientFundsError({ members: { balance: 30 }, headers: { "Retry-After": 60 }, extensions: { big: 1n } });
});
app.get("/upstream", (request) => {
  throw Object.assign(new Error("refused"), { status: 401, headers: { "set-cookie": "theirs", ...request.query } });
});
app.get("/gateway", (_, response) => response.status(502).send("no upstream"));
app.get("/midway", (_, response) => {
  response.write("begun");
  throw new Error("midway");
});

const server = app.listen(0, "127.0.0.1");
await once(server, "listening");
const { port } = server.address() as AddressInfo;
assert.equal((await fetch(`http://127.0.0.1:${port}/not-json`)).status, 500);
await assert.rejects(async () => (await fetch(`http://127.0.0.1:${port}/midway`)).text());
for (const [query, status] of [["", 401], ["?date=today", 500]]) {
  const response = await fetch(`http://127.0.0.1:${port}/upstream${query}`);
  assert.deepEqual([response.status, response.headers.get("set-cookie")], [status, null]);
}
const logged = mock.method(console, "error");
await fetch(`http://127.0.0.1:${port}/gateway`);
assert.deepEqual(logged.mock.calls[0]?.arguments.at(-1), { dropped: "no upstream" });
console.log(`${port}`);
