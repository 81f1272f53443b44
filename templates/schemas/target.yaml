# JSON Schemas of the settings and registries, for editors.
emitter: schemas
