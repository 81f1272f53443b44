// What the TypeScript package costs the compiler and a bundle.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";

const { TOOLS, LARGE } = process.env;
const print = (row) => console.log(JSON.stringify(row));
const folder = "generated/typescript";

const USE = `import { ErrorCode, aaaa400Error, buildProblem, isProblem, parseProblem } from "./index.js";
export const error = aaaa400Error({ members: { balance: 30 } });
export const any = (code: ErrorCode) => isProblem(parseProblem(""), code) && buildProblem(code).code;`;

function check(cwd, source, rounds) {
  writeFileSync(`${cwd}/use.ts`, source);
  const time = () => {
    const start = performance.now();
    execFileSync(`${TOOLS}/node_modules/.bin/tsc`, ["--ignoreConfig", "--strict", "--noEmit", "--module", "nodenext", "use.ts"], { cwd });
    return (performance.now() - start) / 1000;
  };
  return Math.min(...Array.from({ length: rounds }, time));
}

const added = check(folder, USE, 3) - check(folder, "", 3);
print({ job: "tsc --strict on a use of 2,000 codes, beyond an empty file", ours: added, against: "budget", theirs: 1, target: 1 });
print({ job: "tsc --strict on a use of 10,000 codes", ours: check(`${LARGE}/${folder}`, USE, 1) });

for (const [job, statement] of [
  ["throws", "throw aaaa400Error({ members: { balance: 30 } });"],
  ["reads", "export const read = (body) => parseProblemAs(aaaa400Entry, body);"],
]) {
  const input = `import { aaaa400Entry, aaaa400Error, parseProblemAs } from "./index.js";\n${statement}`;
  const bundle = execFileSync(`${TOOLS}/web/node_modules/.bin/esbuild`, ["--bundle", "--minify", "--format=esm"], { cwd: folder, input });
  print({ job: `A minified bundle that ${job} one code`, bytes: true, ours: bundle.length, against: "budget", theirs: 3000, target: 1 });
}
