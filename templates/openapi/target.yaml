# OpenAPI 3.1 components for other descriptions to refer to.
with: { codes: errors }
reserved: [Currency, ErrorCode, Money, "*Problem", "Problem4*", "Problem5*", "ProblemWithAnyStatus*"]
files:
  - { template: components.yaml.jinja, path: components.yaml, when: errors or currencies or attributes }
