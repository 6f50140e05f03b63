//! Kubernetes objects: their kinds, paths and diffs, typed views of them, and what a write makes of one.

pub mod budget;
pub mod diff;
pub mod dns;
pub mod helm;
pub mod injected;
pub mod inventory;
pub mod kind;
pub mod labels;
pub mod meta;
pub mod ownership;
pub mod path;
pub mod quantity;
#[cfg(test)]
mod quantity_tests;
pub mod scheduling;
pub mod selector;
pub mod views;
pub mod write;
pub mod writer;
