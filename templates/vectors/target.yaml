# Cases that an implementation in any language can run.
emitter: vectors
