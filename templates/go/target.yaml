# `packages` gives the module's path.
package_pattern: "[A-Za-z0-9][A-Za-z0-9._~-]*(/[A-Za-z0-9][A-Za-z0-9._~-]*)*"
with:
  codes: errors
  # For names.go.jinja.
  lookalikes: >-
    errors | map(attribute="variant") | select("endingwith", "Members") | list
    + errors | map(attribute="variant") | select("endingwith", "Key") | list
files:
  - { template: doc.go.jinja, path: doc.go, when: errors or currencies or attributes }
  - { template: errors.go.jinja, path: errors.go, when: errors }
  - { template: problem.go.jinja, path: problem.go, when: errors }
  - { template: currencies.go.jinja, path: currencies.go, when: currencies }
  - { template: attributes.go.jinja, path: attributes.go, when: attributes }
  - { template: go.mod.jinja, path: go.mod, when: target.is_packaged }

snippet: { label: Go, template: snippet.go.jinja, comment: // }
extensions: [go]
references: ["Code{{ error.variant }}"]

case: pascal
initialisms: [Api, Db, Http, Id, Ip, Json, Uri, Url, Uuid]
keywords: [
  break, case, chan, const, continue, default, defer, else, fallthrough, for, func, go, goto, if, import, interface,
  map, package, range, return, select, struct, switch, type, var,
]
# Types share the package's one namespace with all of these.
reserved: [
  Attribute, AttributeEntry, Attributes, "Code*", Currencies, "Currency*", Entry, "*Key", Member, "*Members", Money,
  NewProblem, Option, ParseProblem, Problem, ProblemMediaType, With, WithDetail, WithExtension, WithStatus,
  WithTraceID,
]
types: { integer: int64, number: float64, boolean: bool, money: Money, list: "[]{}", optional: "*{}", optional_list: "{}" }
