//! The implementation of the `kubectl scylla` plugin. The command line is the stable interface.

pub mod availability;
pub mod manifest;
pub mod scylladb;
