package_pattern: "(@[a-z0-9][a-z0-9._~-]*/)?[a-z0-9][a-z0-9._~-]*"
with: { codes: errors }
files:
  - { template: index.ts.jinja, path: index.ts, when: errors or currencies or attributes }
  - { template: errors.ts.jinja, path: errors.ts, when: errors }
  - { template: currencies.ts.jinja, path: currencies.ts, when: currencies }
  - { template: attributes.ts.jinja, path: attributes.ts, when: attributes }
  - { template: package.json.jinja, path: package.json, when: target.is_packaged }
  - { template: tsconfig.json.jinja, path: tsconfig.json, when: target.is_packaged }

snippet: { label: TypeScript, template: snippet.ts.jinja, comment: // }
extensions: [ts, tsx, mts, cts, js, jsx, mjs, cjs, vue, svelte]
references: ["ErrorCode.{{ error.variant }}"]

# A property may have any name, so these are only for the snippet's colours.
keywords: [const, from, import]
reserved: [
  ATTRIBUTES, Array, Attribute, AttributeEntry, CURRENCIES, Currency, CurrencyEntry, ERRORS, ErrorCode, ErrorEntry,
  Member, MembersOf, Money, Object, Omit, Path, Problem, ProblemFields, ProblemMembers, ProblemOf, ProblemOptions,
  Readonly, ReadonlyArray, Record, RegExp, Shape,
]
types: { integer: number, money: Money, any: unknown, list: "ReadonlyArray<{}>" }
escapes:
  jsdoc: { one_line: true, replace: { "*/": '*\/', "@": '\@' } }
