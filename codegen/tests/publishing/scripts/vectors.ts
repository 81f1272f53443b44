// Runs the vectors, which the test has wrapped as a module, through the generated one.
import { equal } from "./assert.js";
import { building, parsing } from "./cases.js";
import { ERRORS, PROBLEM_MEDIA_TYPE, buildProblem, isErrorCode, isProblem, parseProblem } from "./index.js";

const onTheWire = (problem: unknown): unknown => JSON.parse(JSON.stringify(problem));

for (const { input, expect } of building) {
  const code: unknown = input.code;
  if (!isErrorCode(code)) throw new Error(`${input.code} is unknown`);
  const options = { detail: input.detail, status: input.status, traceId: input.trace_id, members: input.members };
  const built = buildProblem(code, options);
  equal({ status: built.status, media_type: PROBLEM_MEDIA_TYPE, body: onTheWire(built) }, expect);
  const parsed = parseProblem(JSON.stringify(expect.body));
  equal([onTheWire(parsed), isProblem(parsed, code) && parsed.code, built.code], [expect.body, code, code]);
}
equal(new Set(building.map(({ input }) => input.code)).size, Object.keys(ERRORS).length);

for (const { input, expect } of parsing) {
  const parsed = parseProblem(input.body);
  const members = Object.fromEntries(Object.keys(expect.members).map((name) => [name, parsed?.[name]]));
  equal({ code: parsed?.code, members }, expect);
}
