//! Tests of the built plugin, run through the real kubectl against a real control plane.

mod apply;
#[path = "../common/mod.rs"]
mod common;
mod completion;
mod connection;
mod credentials;
mod disruption;
mod exports;
mod incidents;
mod permissions;
mod plan;
mod probe;
mod prune;
mod scheduler;
mod status;
mod support;
mod usage;
mod writes;
