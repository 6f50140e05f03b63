//! The implementation of the `kubectl scylla` plugin. The command line is its interface; this library exposes only [`run`].

mod apply;
mod assumption;
mod availability;
mod checks;
mod cli;
mod cluster;
mod engine;
mod finding;
mod json;
mod manifest;
mod object;
mod operator;
mod parallel;
mod plan;
mod policy;
mod report;
mod scylladb;
mod snapshot;
mod status;
mod words;

pub use cli::run;
