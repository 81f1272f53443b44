// Keeps a page of `hephgen serve` open at ADDRESS while the registry REGISTRY is edited, broken and mended.
import { readFileSync, writeFileSync } from "node:fs";
import { launch } from "./browser.mjs";

const { ADDRESS, REGISTRY } = process.env;
const original = readFileSync(REGISTRY, "utf8");
const browser = await launch();
try {
  const page = await browser.newPage();
  await page.goto(`${ADDRESS}errors/acme-card-402.`, { waitUntil: "commit" });
  await page.waitForSelector("h1:text('Card declined')");
  writeFileSync(REGISTRY, original.replace("Card declined", "Card refused"));
  await page.waitForSelector("h1:text('Card refused')");
  writeFileSync(REGISTRY, original.replace("status: 401", "status: 200"));
  await page.waitForSelector("pre:has-text('status: 200')");
  writeFileSync(REGISTRY, original);
  await page.waitForSelector("h1:text('Card declined')");
} finally {
  await browser.close();
}
