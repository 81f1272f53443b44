package: "{{ settings.prefix | lower }}-catalogue"
package_pattern: "[A-Za-z0-9]([A-Za-z0-9._-]*[A-Za-z0-9])?"
with:
  codes: errors
  has_entries: errors or currencies or attributes or events
  module: target.package | lower | replace("-", "_") | replace(".", "_") | identifier
files:
  - { template: __init__.py.jinja, path: "{{ module }}/__init__.py", when: has_entries }
  - { template: py.typed.jinja, path: "{{ module }}/py.typed", when: has_entries }
  - { template: errors.py.jinja, path: "{{ module }}/errors.py", when: errors }
  - { template: entries.py.jinja, path: "{{ module }}/entries.py", when: errors }
  - { template: members.py.jinja, path: "{{ module }}/members.py", when: errors }
  - { template: shapes.py.jinja, path: "{{ module }}/shapes.py", when: errors }
  - { template: problem.py.jinja, path: "{{ module }}/problem.py", when: errors }
  - { template: problem_error.py.jinja, path: "{{ module }}/problem_error.py", when: errors }
  - { template: carried.py.jinja, path: "{{ module }}/carried.py", when: errors }
  - { template: starlette.py.jinja, path: "{{ module }}/starlette.py", when: errors }
  - { template: fastapi.py.jinja, path: "{{ module }}/fastapi.py", when: errors }
  - { template: openapi.py.jinja, path: "{{ module }}/openapi.py", when: errors }
  - { template: events.py.jinja, path: "{{ module }}/events.py", when: events }
  - { template: currencies.py.jinja, path: "{{ module }}/currencies.py", when: currencies }
  - { template: attributes.py.jinja, path: "{{ module }}/attributes.py", when: attributes }
  - { template: pyproject.toml.jinja, path: pyproject.toml, when: target.is_packaged and has_entries }
  - { template: conformance.py.jinja, path: conformance.py, when: target.is_packaged and errors and "vectors" in settings.targets }

snippet: { label: Python, template: snippet.py.jinja, comment: "#" }
extensions: [py, pyi]
references: ["ErrorCode.{{ error.constant }}", "ProblemError.{{ error.identifier }}"]

keywords: [
  "False", None, "True", and, as, assert, async, await, break, class, continue, def, del, elif, else, except, finally,
  for, from, global, if, import, in, is, lambda, nonlocal, not, or, pass, raise, return, try, while, with, yield,
]
reserved: [
  Attribute, AttributeEntry, AttributeError, Currency, CurrencyEntry, ErrorCode, ErrorEntry, HosEnvelope, "*Event",
  Member, "*Members", Money, Problem, ProblemError, InputFault,
]
types: { string: str, integer: int, number: float, boolean: bool, money: Money, any: object, list: "list[{}]" }
escapes:
  # Its quotes are all escaped, so three in a row cannot end it.
  docstring: { one_line: true, replace: { '\': '\\', '"': '\"' }, before: '"""', after: '"""' }
