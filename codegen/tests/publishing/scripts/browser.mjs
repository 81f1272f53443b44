// Starts Chromium for the tests beside this file.
import { accessSync, constants } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";

export const tools = createRequire(join(process.env.TOOLS, "index.js"));

function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

export function launch() {
  const executablePath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium")).find(isProgram);
  if (!executablePath) throw new Error("chromium is not on the PATH");
  const off = ["gpu", "quic", "background-networking", "component-update", "sync"].map((name) => `--disable-${name}`);
  return tools("playwright-core").chromium.launch({ executablePath, args: [...off, "--no-first-run"] });
}
