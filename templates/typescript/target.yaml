package_pattern: "(@[a-z0-9][a-z0-9._~-]*/)?[a-z0-9][a-z0-9._~-]*"
with: { codes: errors }
files:
  - { template: index.ts.jinja, path: index.ts, when: errors or currencies or attributes or events }
  - { template: errors.ts.jinja, path: errors.ts, when: errors }
  - { template: statuses.ts.jinja, path: statuses.ts, when: errors }
  - { template: adapter.ts.jinja, path: adapter.ts, when: errors }
  - { template: express.ts.jinja, path: express.ts, when: errors }
  - { template: fastify.ts.jinja, path: fastify.ts, when: errors }
  - { template: events.ts.jinja, path: events.ts, when: events }
  - { template: currencies.ts.jinja, path: currencies.ts, when: currencies }
  - { template: attributes.ts.jinja, path: attributes.ts, when: attributes }
  - { template: package.json.jinja, path: package.json, when: target.is_packaged }
  - { template: tsconfig.json.jinja, path: tsconfig.json, when: target.is_packaged }
  - { template: conformance.mjs.jinja, path: conformance.mjs, when: target.is_packaged and errors and "vectors" in settings.targets }

snippet: { label: TypeScript, template: snippet.ts.jinja, comment: // }
extensions: [ts, tsx, mts, cts, js, jsx, mjs, cjs, vue, svelte]
references: ["ErrorCode.{{ error.variant }}", "{{ error.identifier | trim('_') }}Error", "{{ error.identifier | trim('_') }}Entry"]

case: camel
# A property may have any name, so these are only for the snippet's colours.
keywords: [const, from, import, throw]
reserved: [
  ATTRIBUTES, AnyOptions, Array, Attribute, AttributeEntry, BuiltProblem, CURRENCIES, CommonOptions, Currency, CurrencyEntry, ERRORS,
  Error, ErrorCode, ErrorEntry, Exclude, Extract, HeaderValues, HeadersOption, HosData, HosDelta, HosEnvelope, HosEvent, HosEventOf,
  HosSnapshot, Map, Member, Members, MembersOf, Money, MembersOption, OptionsArgument, Object, Omit, Path, Problem, Promised, ProblemConstructor, ProblemError,
  ProblemErrorOptions, ProblemFields, ProblemHeaders, ProblemMembers, ProblemOf, ProblemOptions, Readonly,
  ReadonlyArray, ReadonlyMap, Record, RegExp, InputFault, Shape, ThrowArguments,
]
types: { integer: number, money: Money, any: unknown, list: "ReadonlyArray<{}>" }
escapes:
  jsdoc: { one_line: true, replace: { "*/": '*\/', "@": '\@' } }
