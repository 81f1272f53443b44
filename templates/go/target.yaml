# `packages` gives the module's path.
package_pattern: "[A-Za-z0-9][A-Za-z0-9._~-]*(/[A-Za-z0-9][A-Za-z0-9._~-]*)*"
with:
  codes: errors
  is_mixed: uses.text_codes and uses.number_codes
  # Go writes an absent number as 0, which may also be a code.
  is_zero_a_code: not uses.text_codes and errors | selectattr("code", "==", 0) | list
  # For names.go.jinja.
  lookalikes: >-
    errors | map(attribute="variant") | select("endingwith", "Members") | list
    + errors | map(attribute="variant") | select("endingwith", "Key") | list
    + errors | map(attribute="variant") | select("endingwith", "Problem") | list
files:
  - { template: doc.go.jinja, path: doc.go, when: errors or currencies or attributes }
  - { template: errors.go.jinja, path: errors.go, when: errors }
  - { template: problem.go.jinja, path: problem.go, when: errors }
  - { template: build.go.jinja, path: build.go, when: errors }
  - { template: constructors.go.jinja, path: constructors.go, when: errors }
  - { template: shapes.go.jinja, path: shapes.go, when: errors }
  - { template: body.go.jinja, path: body.go, when: errors and settings.body.is_custom }
  - { template: adapter.go.jinja, path: adapter.go, when: errors }
  - { template: writer.go.jinja, path: writer.go, when: errors }
  - { template: request.go.jinja, path: request.go, when: errors }
  - template: conformance_test.go.jinja
    path: conformance_test.go
    when: target.is_packaged and errors and "vectors" in settings.targets
  - { template: events/event.go.jinja, path: events/event.go, when: events }
  - { template: events/data.go.jinja, path: events/data.go, when: events }
  - { template: events/decode.go.jinja, path: events/decode.go, when: events }
  - { template: currencies.go.jinja, path: currencies.go, when: currencies }
  - { template: attributes.go.jinja, path: attributes.go, when: attributes }
  - { template: go.mod.jinja, path: go.mod, when: target.is_packaged }

snippet: { label: Go, template: snippet.go.jinja, comment: // }
extensions: [go]
references: ["Code{{ error.variant }}", "{{ error.variant }}Problem"]

case: pascal
initialisms: [Api, Db, Http, Id, Ip, Json, Uri, Url, Uuid]
keywords: [
  break, case, chan, const, continue, default, defer, else, fallthrough, for, func, go, goto, if, import, interface,
  map, package, range, return, select, struct, switch, type, var,
]
# Types share the package's one namespace with all of these.
reserved: [
  Adapter, Attribute, AttributeEntry, Attributes, "Code*", Currencies, "Currency*", Data, DecodeJSON, Entry, Event,
  ForStatus, HandlerFunc, InvalidRequest, "*Key", Member, "*Members", Middleware, Money, NoCode, Option, PointerTo,
  "*Problem", ProblemMediaType, StatusError, TestBuildingVectors, TestParsingVectors, Version, Violation, With,
  WithCause, WithDetail, WithExtension, WithHeader, WithInstance, WithStatus, WithTraceID, WriteError,
]
types: { integer: int64, number: float64, boolean: bool, money: Money, list: "[]{}", optional: "*{}", optional_list: "{}" }
