with: { codes: errors }
files:
  - { template: index.ts.jinja, path: index.ts, when: errors or currencies or attributes }
  - { template: errors.ts.jinja, path: errors.ts, when: errors }
  - { template: currencies.ts.jinja, path: currencies.ts, when: currencies }
  - { template: attributes.ts.jinja, path: attributes.ts, when: attributes }

snippet: { label: TypeScript, template: snippet.ts.jinja, comment: // }
extensions: [ts, tsx, mts, cts, js, jsx, mjs, cjs, vue, svelte]
references: ["ErrorCode.{{ error.variant }}"]

# A property may have any name, so these are only for the snippet's colours.
keywords: [const, from, import]
escapes:
  jsdoc: { one_line: true, replace: { "*/": '*\/', "@": '\@' } }
