# A Rust test for each code and each currency.
emitter: tests
