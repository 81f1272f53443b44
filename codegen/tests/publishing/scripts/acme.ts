// Uses the module of the acme catalogue. Each `@ts-expect-error` line must fail to compile.
import { ATTRIBUTES, Attribute, CURRENCIES, Currency, ERRORS, ErrorCode, isCurrency } from "./index.js";
import { buildProblem, isErrorCode, isProblem, parseProblem } from "./index.js";
import { card402Entry, card402Error, codeForStatus, errorForFaults, parseProblemAs, pay402Entry, pay402Error } from "./index.js";
import { equal, throws } from "./assert.js";

const built = buildProblem(ErrorCode.Pay402, { members: { balance: 30, accounts: ["a"] }, extensions: { note: 1 } });
const parsed = parseProblem(JSON.stringify(built));
if (!isProblem(parsed, ErrorCode.Pay402)) throw new Error("the code was lost");
const balance: number = parsed.balance;
const accounts: readonly string[] | undefined = parsed.accounts;
equal([balance, accounts, parsed["note"], parsed.status], [30, ["a"], 1, 402]);

// @ts-expect-error
throws(() => buildProblem(ErrorCode.Pay402));
// @ts-expect-error
throws(() => buildProblem(ErrorCode.Pay402, { members: { balance: "30" } }));
// @ts-expect-error
throws(() => buildProblem("ACME-NEW-400"));
throws(() => buildProblem(ErrorCode.Pay402, { members: { balance: 0.5 } }));
throws(() => buildProblem(ErrorCode.Card402, { extensions: { status: 200 } }));
throws(() => buildProblem(ErrorCode.Card402, { traceId: "A".repeat(32) }));
equal("trace_id" in buildProblem(ErrorCode.Card402, { traceId: "0".repeat(32) }), false);

const newer = parseProblem('{"code":"ACME-NEW-400","status":"400","more":[1]}');
equal(newer, { type: "about:blank", code: "ACME-NEW-400", more: [1] });
equal([isErrorCode(newer?.code), isErrorCode("constructor"), isProblem(newer, ErrorCode.Card402)], [false, false, false]);
equal(isProblem(parseProblem({ code: "ACME-PAY-402", balance: "30" }), ErrorCode.Pay402), false);
equal(isProblem(parseProblem({ code: "ACME-PAY-402", balance: 30, from: null }), ErrorCode.Pay402), true);
equal(parseProblem('{"__proto__":{"code":"ACME-PAY-402"}}')?.code, undefined);
for (const body of ["<html>", "[]", "null", ""]) equal(parseProblem(body), undefined);

equal([ErrorCode.Auth401, ErrorCode.HephAuth401], ["ACME-AUTH-401", "HEPH-AUTH-401"]);
equal(buildProblem(ErrorCode.HephIdemp409).type, "https://hephkit.dev/errors/HEPH-IDEMP-409");
equal(ERRORS["ACME-PAY-410"].replacedBy, "ACME-PAY-402");
equal([CURRENCIES[Currency.Kwd].exponent, CURRENCIES.ALL.numeric, isCurrency("XAU")], [3, "008", false]);
equal([ATTRIBUTES[Attribute.AcmeCardholder].pii, ATTRIBUTES[Attribute.AcmeAccountId].pii], [true, false]);

const thrown = pay402Error({ members: { balance: 30 }, detail: "Short.", instance: "/a" });
equal([thrown instanceof Error, thrown.status, thrown.message], [true, 402, "ACME-PAY-402: Short."]);
equal(parseProblemAs(pay402Entry, JSON.stringify(thrown.problem))?.balance, 30);
equal(parseProblemAs(card402Entry, JSON.stringify(thrown.problem)), undefined);
// @ts-expect-error
throws(() => pay402Error());
// @ts-expect-error
throws(() => pay402Error({ members: { balance: "30" } }));
throws(() => pay402Error({ members: { balance: 2 ** 53 } }));
throws(() => card402Error({ instance: "not a URI" }));
throws(() => card402Error({ headers: { Link: "a\r\nSet-Cookie: b" } }));
equal([401, 418, 599].map(codeForStatus), ["HEPH-AUTH-401", "HEPH-HTTP-400", "HEPH-GEN-500"]);
const faults = errorForFaults([{ path: ["a/b é#", 0, "\ud800"], detail: "is wrong" }]).problem["errors"];
equal(faults, [{ pointer: "#/a~1b%20%C3%A9%23/0/%EF%BF%BD", detail: "is wrong" }]);
