//! Tests of the built plugin that need no cluster.

mod ci_formats;
#[path = "../common/mod.rs"]
mod common;
mod distribution;
mod observed;
mod policy;
mod project;
mod shell;
mod sources;
mod stages;
mod support;
