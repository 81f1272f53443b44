//! The `Problem` and `Closed` derives. Use them through `hephkit`.
