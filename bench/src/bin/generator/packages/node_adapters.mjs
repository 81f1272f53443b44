// Express and Fastify with and without their adapters. Each server is a process of its own, and reports its CPU time.
import { execFileSync, fork } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { connect } from "node:net";

const { TOOLS } = process.env;
const [ROUNDS, CALLS] = [25, 500];
const require = createRequire(`${TOOLS}/web/`);
const load = (name) => import(`${process.cwd()}/generated/typescript/dist/${name}.js`);

async function serve(framework, isAdapted) {
  const app = require(framework)();
  if (isAdapted) (await load(framework)).install(app);
  const { aaaa400Error } = await load("index");
  app.get("/ok", (_, response) => void response.send({ balance: 30 }));
  app.get("/thrown", () => {
    throw isAdapted ? aaaa400Error({ members: { balance: 30 } }) : Object.assign(new Error("Short"), { statusCode: 400 });
  });
  const listening = app.listen({ port: 0, host: "127.0.0.1" });
  await (framework === "express" ? once(listening, "listening") : listening);
  process.on("message", () => process.send(process.cpuUsage()));
  process.send((app.server ?? listening).address().port);
}

async function start(framework, isAdapted) {
  // With this setting, Express does not log each error.
  const env = { ...process.env, NODE_ENV: "test" };
  const child = fork(new URL(import.meta.url), [framework, isAdapted], { env });
  const [port] = await once(child, "message");
  const socket = connect(port, "127.0.0.1").setEncoding("latin1");
  const cpu = async () => {
    child.send("cpu");
    const [{ user, system }] = await once(child, "message");
    return (user + system) / 1e6;
  };
  const sample = async (path, status) => {
    const before = await cpu();
    for (let call = 0; call < CALLS; call++) {
      socket.write(`GET ${path} HTTP/1.1\r\nHost: shop\r\n\r\n`);
      const [response] = await once(socket, "data");
      if (!response.startsWith(`HTTP/1.1 ${status}`)) throw new Error(response);
    }
    return ((await cpu()) - before) / CALLS;
  };
  return { sample, stop: () => (socket.destroy(), child.kill()) };
}

async function compare(framework) {
  const servers = [await start(framework, true), await start(framework, false)];
  for (const [job, path, status] of [["a success", "/ok", 200], ["a thrown error", "/thrown", 400], ["an unknown route", "/nowhere", 404]]) {
    const best = [Infinity, Infinity];
    for (let round = 0; round < ROUNDS; round++) {
      for (const [at, server] of servers.entries()) best[at] = Math.min(best[at], await server.sample(path, status));
    }
    const name = framework[0].toUpperCase() + framework.slice(1);
    const target = status === 200 ? 1 / 1.05 : 1;
    console.log(JSON.stringify({ job: `${name}: ${job}`, ours: best[0], against: "no adapter", theirs: best[1], target }));
  }
  servers.forEach((server) => server.stop());
}

if (process.send) {
  await serve(process.argv[2], process.argv[3] === "true");
} else {
  execFileSync(`${TOOLS}/node_modules/.bin/tsc`, { cwd: "generated/typescript" });
  await compare("express");
  await compare("fastify");
}
