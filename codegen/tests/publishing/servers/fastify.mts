import assert from "node:assert/strict";

import { insufficientFundsError, parseProblem } from "@shop/errors";
import { install } from "@shop/errors/fastify";
import Fastify from "fastify";

const app = Fastify();
install(app, { passThrough: ({ path }) => path === "/verbatim" });

app.register(async (plugin) => {
  const body = { type: "object", required: ["quantity"], properties: { quantity: { type: "integer" } } };
  plugin.post("/orders", { schema: { body } }, (_, reply) => reply.code(201).send());
});

app.get("/ok", async () => "ok");
app.get("/funds", async () => {
  throw insufficientFundsError({ members: { balance: 30 }, headers: { "Retry-After": 60 }, instance: "/accounts/7" });
});
app.get("/crash", async () => {
  throw Object.assign(new Error("hunter2"), { validation: [] });
});
app.get("/private", async () => {
  throw Object.assign(new Error("hunter2"), { statusCode: 401, headers: { "WWW-Authenticate": "Bearer" } });
});
app.get("/bare", (_, reply) => reply.code(429).header("Retry-After", 5).send("hunter2"));
app.get("/teapot", (_, reply) => reply.code(418).send({ secret: "hunter2" }));
app.get("/verbatim", (_, reply) => reply.code(503).send("down"));

const address = await app.listen({ port: 0, host: "127.0.0.1" });
// Neither of these takes the usual way through Fastify.
assert.ok(parseProblem((await app.inject("/bare")).body)?.code);
assert.doesNotMatch(await (await fetch(`${address}/funds/%zz-hunter2`)).text(), /hunter2/);
console.log(new URL(address).port);
