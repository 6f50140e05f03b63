//! Tests of the built plugin, run through the real kubectl against a real control plane.

#[path = "../common/mod.rs"]
mod common;
mod plan;
mod support;
