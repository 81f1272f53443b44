package: "{{ settings.prefix | lower }}_catalogue"
with: { codes: errors, has_entries: errors or currencies or attributes }
files:
  - { template: __init__.py.jinja, path: "{{ target.package }}/__init__.py", when: has_entries }
  - { template: py.typed.jinja, path: "{{ target.package }}/py.typed", when: has_entries }
  - { template: errors.py.jinja, path: "{{ target.package }}/errors.py", when: errors }
  - { template: problem.py.jinja, path: "{{ target.package }}/problem.py", when: errors }
  - { template: currencies.py.jinja, path: "{{ target.package }}/currencies.py", when: currencies }
  - { template: attributes.py.jinja, path: "{{ target.package }}/attributes.py", when: attributes }

snippet: { label: Python, template: snippet.py.jinja, comment: "#" }
extensions: [py, pyi]
references: ["ErrorCode.{{ error.constant }}"]

keywords: [
  "False", None, "True", and, as, assert, async, await, break, class, continue, def, del, elif, else, except, finally,
  for, from, global, if, import, in, is, lambda, nonlocal, not, or, pass, raise, return, try, while, with, yield,
]
escapes:
  # Its quotes are all escaped, so three in a row cannot end it.
  docstring: { one_line: true, replace: { '\': '\\', '"': '\"' }, before: '"""', after: '"""' }
