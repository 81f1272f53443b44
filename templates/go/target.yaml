package: "{{ settings.prefix | lower }}catalogue"
with: { codes: errors }
files:
  - { template: doc.go.jinja, path: doc.go, when: errors or currencies or attributes }
  - { template: errors.go.jinja, path: errors.go, when: errors }
  - { template: problem.go.jinja, path: problem.go, when: errors }
  - { template: currencies.go.jinja, path: currencies.go, when: currencies }
  - { template: attributes.go.jinja, path: attributes.go, when: attributes }

snippet: { label: Go, template: snippet.go.jinja, comment: // }
extensions: [go]
references: ["Code{{ error.variant }}"]

case: pascal
initialisms: [Api, Db, Http, Id, Ip, Json, Uri, Url, Uuid]
keywords: [
  break, case, chan, const, continue, default, defer, else, fallthrough, for, func, go, goto, if, import, interface,
  map, package, range, return, select, struct, switch, type, var,
]
types: { string: string, integer: int64, number: float64, boolean: bool, list: "[]{}" }
