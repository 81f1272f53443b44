// Copies each snippet from the site of the project in this folder, as a reader would, and hands it to its language's
// tools. The arguments are the targets that have snippets, and each is generated as the package `acme`.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { launch } from "./browser.mjs";

const tool = (path) => join(process.env.TOOLS, path);
const run = (cwd, program, ...words) =>
  execFileSync(program, words, { cwd, stdio: "inherit", env: { ...process.env, GOTOOLCHAIN: "local" } });

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

/** For languages whose imports stand outside a function. They end at the first blank line. */
function importsAndLines(snippet) {
  const [imports, ...lines] = snippet.split("\n\n");
  return [imports, lines.join("\n\n")];
}

/** Each gives a snippet its `body`, and nothing else. */
const CHECKS = {
  rust(snippets) {
    write("main.rs", `fn main() {\n${snippets.map((snippet) => `{\n${snippet}\n}`).join("\n")}\n}`);
    run(".", "rustc", "--edition=2024", "--crate-type=lib", "--crate-name=acme", "generated/src/lib.rs");
    run(".", "rustc", "--edition=2024", "--extern=acme=libacme.rlib", "main.rs");
    run(".", "./main");
  },
  typescript(snippets) {
    run("generated/typescript", tool("node_modules/.bin/tsc"), "--project", ".");
    const files = snippets.map((it, at) =>
      write(`generated/typescript/use${at}.ts`, `declare const body: string;\n${it}`),
    );
    run(".", tool("node_modules/.bin/tsc"), "--strict", "--noEmit", "--module", "nodenext", ...files);
  },
  python(snippets) {
    const program = `for snippet in ${JSON.stringify(snippets)}:\n    exec(snippet, {"body": "{}"})`;
    run("generated/python", tool("python/bin/python"), "-W", "error", "-c", program);
  },
  go(snippets) {
    for (const [at, [imports, lines]] of snippets.map(importsAndLines).entries()) {
      write(
        `generated/go/use/use${at}.go`,
        `package use\n${imports}\nfunc _(body []byte) bool {\n${lines}\nreturn found\n}`,
      );
    }
    run("generated/go", existsSync(tool("go/bin/go")) ? tool("go/bin/go") : "go", "build", "-trimpath", "./use");
  },
  java(snippets) {
    const files = snippets
      .map(importsAndLines)
      .map(([imports, lines], at) =>
        write(`Use${at}.java`, `${imports}\nclass Use${at} { void show(java.util.Map<?, ?> body) {\n${lines}\n} }`),
      );
    const jars = readdirSync("/usr/share/java").filter((name) => /^jackson-[a-z]+\.jar$/.test(name));
    const classPath = jars.map((name) => `/usr/share/java/${name}`).join(":");
    run(".", "javac", "-d", "classes", "-cp", classPath, "-sourcepath", "generated/java/src/main/java", ...files);
  },
};

const { errors, included } = JSON.parse(readFileSync("site/catalogue.json", "utf8"));
const pages = readdirSync("site", { recursive: true });
const browser = await launch();
const page = await browser.newPage({ javaScriptEnabled: false });
const shown = [];
for (const entry of [...errors, ...included.slice(0, 2)].filter((entry) => !entry.retired)) {
  await page.goto(
    pathToFileURL(
      join(
        "site",
        pages.find((path) => path.endsWith(`/${entry.page}/index.html`)),
      ),
    ).href,
  );
  shown.push(
    await page.$$eval(".tabs pre", (all) => Object.fromEntries(all.map((it) => [it.dataset.language, it.textContent]))),
  );
}
await browser.close();

for (const target of process.argv.slice(2)) {
  assert.ok(CHECKS[target], `nothing here compiles the snippets of ${target}`);
  const snippets = shown.map((byTarget) => byTarget[target]);
  assert.ok(snippets.length > 1 && snippets.every(Boolean), `a page has no snippet in ${target}`);
  CHECKS[target](snippets);
}
