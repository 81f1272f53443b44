// Uses a catalogue whose every code has a member of its own, with codes that are known and codes that are not.
import { type ErrorCode, buildProblem, c7Error, errorForCode, isProblem, parseProblem } from "./index.js";

export const known = c7Error({ members: { m7: 1 } });
export const any = (code: ErrorCode) => isProblem(parseProblem(""), code) && [buildProblem(code).code, errorForCode(code)];
