# OpenAPI 3.1 components for other descriptions to refer to.
with: { codes: errors }
files:
  - { template: components.yaml.jinja, path: components.yaml, when: errors or currencies or attributes }
