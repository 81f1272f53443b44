// A receptionist's shift, in the folder that two_hotels.rs sets up.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { launch, tools } from "../../../../codegen/tests/publishing/scripts/browser.mjs";

const MARKUP = `<img src=x onerror="document.title='broken'"><b>bold</b>`;
const read = (name) => readFileSync(name, "utf8").trim();
const works = JSON.parse(read("producers/works.json"));
writeFileSync("producers/works.json", JSON.stringify({ ...works, name: MARKUP, limitations: [MARKUP] }));

async function serve(address) {
  const child = spawn("hos", ["serve", "serve.yaml", "--listen", address], { stdio: ["ignore", "ignore", "pipe"] });
  process.on("exit", () => child.kill("SIGKILL"));
  const [line] = await once(child.stderr, "data");
  return [child, String(line).trim().split("http://")[1]];
}
let [server, address] = await serve("127.0.0.1:0");
const origin = `http://${address}`;

// The hotel is where it is now about noon, so that the test never runs into its midnight. The browser is elsewhere.
const offset = 12 - new Date().getUTCHours();
const zone = `Etc/GMT${offset > 0 ? "-" : "+"}${Math.abs(offset)}`;
const at = (hour) => new Date(new Date().setUTCHours(hour - offset, 0, 0, 0)).toISOString();
let count = 0;

async function post(producer, type, data, [tenant, property] = ["harbour", "quay"]) {
  const time = new Date().toISOString();
  const body = JSON.stringify({
    specversion: "1.0", datacontenttype: "application/json", hosschemaversion: "0.1",
    source: `urn:example:${producer}`, id: `${1000 + count++} ${MARKUP}`, type, time, hosrecordedat: time,
    hostenant: tenant, hosproperty: property, hospropertytimezone: zone, hossubjects: `property:${property}`, data,
  });
  const seconds = String(Math.floor(Date.now() / 1000));
  const key = Buffer.from(read(`${producer}.secret`).replace("whsec_", ""), "base64");
  const signature = createHmac("sha256", key).update(`msg.${seconds}.${body}`).digest("base64");
  const headers = {
    "content-type": "application/json", connection: "close",
    "webhook-id": "msg", "webhook-timestamp": seconds, "webhook-signature": `v1,${signature}`,
  };
  const response = await fetch(`${origin}/events/${producer}`, { method: "POST", headers, body });
  assert.equal(response.status, 200, await response.text());
}

async function book(stay_id, unit_id, hour, place) {
  const plan = { stay_id, reservation_id: `r-${stay_id}`, planned_arrival_at: at(hour), planned_departure_at: at(35) };
  await post("desk", "stay.expected", plan, place);
  await post("desk", "stay.unit_assigned", { stay_id, unit_id, previous_unit_id: null }, place);
}
const clean = (producer, unit_id, current) =>
  post(producer, "unit.status_changed", { unit_id, dimension: "housekeeping", current, authority_source: "urn:example:floors" });
const repair = { maintenance_id: "m1", unit_id: "204" };
const schedule = () =>
  post("works", "unit.maintenance_scheduled", { ...repair, starts_at: at(14), ends_at: at(19), statuses: { maintenance: "out_of_service" } });

await book("first", "101", 15);
await book("second", "204", 17);
await book("upland-guest", "901", 15, ["upland", "hill"]);
await clean("floors", "101", "dirty");
await clean("floors", "204", "clean");
await clean("desk", "101", "clean");

const browser = await launch();
const context = await browser.newContext({ timezoneId: offset === 9 ? "UTC" : "Asia/Tokyo" });
const page = await context.newPage();
const urls = [];
const complaints = [];
page.on("request", (request) => urls.push(request.url()));
page.on("pageerror", (error) => complaints.push(error));
page.on("console", (message) => /Content.Security|Trusted/.test(message.text()) && complaints.push(message.text()));
const group = (name) => page.getByRole("region", { name: new RegExp(`^${name}`) });
const focused = () => page.evaluate(() => document.activeElement.textContent);

async function assertFitForAll() {
  await page.evaluate(tools("axe-core").source);
  for (const [colorScheme, width] of [["dark", 360], ["light", 1200]]) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.setViewportSize({ width, height: 800 });
    const { violations } = await page.evaluate(() => axe.run());
    assert.deepEqual(violations.map(({ id, nodes }) => [id, nodes[0].html, nodes[0].failureSummary]), []);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "it scrolls sideways");
  }
  assert.equal(await page.locator("img[src=x]").count(), 0);
}

async function signIn(token) {
  await page.getByLabel("Token").waitFor();
  await page.getByLabel("Token").fill(token);
  await page.keyboard.press("Enter");
}

// Only a reader's token signs in.
const response = await page.goto(`${origin}/board`);
assert.match(response.headers()["content-security-policy"], /^default-src 'none'; script-src 'self';/);
await signIn(read("desk.secret"));
await page.getByText("This token is not known.").waitFor();
await assertFitForAll();
await signIn(read("harbour.token"));
await group("Ready").getByRole("button", { name: "Room 204 17:00" }).waitFor();
await group("Not ready yet").getByText("Room 101 has not been cleaned yet.").waitFor();

// An event puts a stay at risk. The announcement comes only from the stream.
await page.getByRole("button", { name: "Room 204" }).focus();
await schedule();
await page.getByRole("status").getByText("Stay second. At risk.").waitFor();
await group("At risk").getByText("Room 204 is closed for maintenance until 19:00.").waitFor();
assert.match(await page.locator("main li").first().textContent(), /204/);
await assertFitForAll();

// The focus has followed the stay, which opens by keyboard.
await page.keyboard.press("Enter");
const entry = page.getByRole("dialog").getByRole("listitem").filter({ hasText: "Work in room 204 from 14:00 until 19:00" });
assert.ok((await entry.textContent()).includes(`${MARKUP} 1009 ${MARKUP}`), "its source and its event, as text");
await assertFitForAll();

// The next event resolves it.
await post("works", "unit.maintenance_cancelled", repair);
await page.getByRole("dialog").getByText("No longer at risk: the room is ready").waitFor();
await page.keyboard.press("Escape");
await page.waitForFunction(() => document.activeElement.matches("section.ready [data-stay=second]"));
assert.equal(await group("At risk").count(), 0);

await page.getByRole("link", { name: "Conflicts" }).click();
await page.getByText(/In charge\s*Dirty\s*Housekeeping app.*Second opinion\s*Clean\s*Front desk/).first().waitFor();
await assertFitForAll();
await page.getByRole("link", { name: "Producers" }).click();
await page.getByRole("listitem").filter({ hasText: MARKUP }).getByText("Just now").waitFor();
await assertFitForAll();
assert.equal(await focused(), "Producers");

// It says when the server is gone, and catches up by itself.
await page.getByRole("link", { name: "Arrivals" }).click();
server.kill("SIGKILL");
await page.getByRole("alert").getByText("The connection is lost.").waitFor();
await assertFitForAll();
[server] = await serve(address);
await schedule();
await page.getByRole("status").getByText("Stay second. At risk.").waitFor();
await page.getByText("Live", { exact: true }).waitFor();

// No route leads to the other tenant: not the board's address, and not any of the API's.
for (const view of ["arrivals", "conflicts", "producers"]) {
  await page.goto(`${origin}/board#/upland/hill/${view}`);
  await page.reload();
  await page.getByText("harbour / quay").waitFor();
  assert.doesNotMatch(await page.content(), /upland|hill/);
}
const answers = await page.evaluate(async (token) => {
  const answers = [];
  for (const template of Object.keys((await (await fetch("openapi.json")).json()).paths)) {
    const path = template.replace("{tenant}", "upland").replace("{property}", "hill").replace("{stay}", "upland-guest");
    const response = await fetch(path, { headers: { authorization: `Bearer ${token}` } });
    answers.push([template, response.status, await response.text()]);
  }
  return answers;
}, read("harbour.token"));
assert.equal(answers.length, 10);
for (const [template, status, body] of answers) {
  assert.equal(status, template.includes("{tenant}") ? 404 : 200, template);
  assert.doesNotMatch(body, /upland|hill/, template);
}

// Signing out leaves nothing behind, and a token for both tenants picks a property.
await page.getByRole("button", { name: "Sign out" }).click();
assert.doesNotMatch(await page.content(), /quay|204/);
await page.goto(`${origin}/board`);
await signIn(read("office.token"));
await page.getByRole("heading", { name: "Pick a property" }).waitFor();
await assertFitForAll();
await page.getByRole("link", { name: "hill" }).click();
await page.getByText("upland-guest").waitFor();
await assertFitForAll();

writeFileSync("office.token", "another-token-of-the-office");
server.kill("SIGHUP");
await page.getByText("Your token no longer works.").waitFor();

assert.deepEqual(urls.filter((url) => !url.startsWith(`${origin}/`) || url.includes("token")), []);
assert.deepEqual(complaints, []);
await browser.close();
server.kill("SIGKILL");
