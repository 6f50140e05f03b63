//! What we believe about ScyllaDB itself, and the text formats that it prints.

pub mod args;
pub mod cql;
pub mod gossip;
pub mod nodetool;
pub mod ring;
pub mod version;
