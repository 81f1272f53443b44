// Uses the module of the typed catalogue. Each `@ts-expect-error` line must fail to compile.
import { equal, throws } from "./assert.js";
import { ATTRIBUTES, ERRORS, ErrorCode, type MembersOf, buildProblem, insufficientFundsError, isProblem, parseErrorCode, parseProblem } from "./index.js";

const code = ErrorCode.InsufficientFunds;
const balance = { amount: "5", currency: "EUR" };
const members: MembersOf<typeof code> = { account: "a", shortfall: 3, is_final: true, day: "2028-02-29", reason: "lost_card", balance, lines: [] };
const built = buildProblem(code, { members });
equal(built.detail, "a is 3 short on 2028-02-29 (lost_card, final: true) {100%}");

// @ts-expect-error
throws(() => buildProblem(code, { members: { ...members, reason: "stolen" } }));
// @ts-expect-error
throws(() => buildProblem(code, { members: { ...members, lines: [{ sku: "a" }] } }));
throws(() => buildProblem(code, { members: { ...members, day: "2027-02-29" } }));
throws(() => buildProblem(code, { members: { ...members, balance: { ...balance, amount: "0.5" } } }));

const newer = parseProblem({ ...built, reason: "stolen", at: "noon" });
equal([isProblem(newer, code) && newer.reason, newer?.["at"]], ["stolen", undefined]);
equal([parseErrorCode("TYPED-PAY-400"), ERRORS[code].headers, ERRORS[ErrorCode.Nf404].replaces], [code, ["Retry-After"], ["HEPH-NF-404"]]);
equal([ATTRIBUTES["rpc.status"].values, ATTRIBUTES["http.request.header"].type], [[0, 16], "template[string[]]"]);

// @ts-expect-error
throws(() => insufficientFundsError({ members }));
equal(insufficientFundsError({ members, headers: { "Retry-After": 5, Link: "</>" } }).headers["Retry-After"], 5);
