# A registry may be anywhere, and removing a generated file must fail too, so both hooks always run.
- id: hephgen-check
  name: hephgen check
  description: Fails on a fault in a registry, or on generated files that are out of date.
  entry: hephgen check
  language: python
  pass_filenames: false
  always_run: true

- id: hephgen-scan
  name: hephgen scan
  description: Fails on an error code in the source that the catalogue does not have.
  entry: hephgen scan
  language: python
  pass_filenames: false
  always_run: true
