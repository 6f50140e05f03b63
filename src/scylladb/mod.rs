//! What we believe about ScyllaDB itself, and the text formats that it prints.

pub mod args;
pub mod config;
pub mod cql;
pub mod flags;
pub mod gossip;
pub mod memory;
pub mod nodetool;
pub mod ring;
pub mod upgrade;
pub mod version;
