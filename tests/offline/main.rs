//! Tests of the built plugin that need no cluster.

#[path = "../common/mod.rs"]
mod common;
mod observed;
mod support;
