// Runs vectors/errors.json, which the test has wrapped as a module, through the generated one.
import { equal } from "./assert.js";
import { cases } from "./cases.js";
import { ERRORS, PROBLEM_MEDIA_TYPE, buildProblem, isErrorCode, isProblem, parseProblem } from "./index.js";

for (const { input, expect } of cases) {
  const code: unknown = input.code;
  if (!isErrorCode(code)) throw new Error(`${input.code} is unknown`);
  const built = buildProblem(code, { detail: input.detail, traceId: input.trace_id, members: input.members });
  equal({ status: built.status, media_type: PROBLEM_MEDIA_TYPE, body: built }, expect);
  const parsed = parseProblem(JSON.stringify(expect.body));
  equal([parsed, isProblem(parsed, code)], [expect.body, true]);
}
equal(new Set(cases.map(({ input }) => input.code)).size, Object.keys(ERRORS).length);
