//! Times hephkit beside its peers.
