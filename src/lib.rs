//! The implementation of the `kubectl scylla` plugin. The command line is its interface; this library exposes only [`run`].

mod checks;
mod cli;
mod client;
mod engine;
mod input;
mod k8s;
mod load;
mod manifest;
mod model;
mod observe;
mod operator;
mod plan;
mod report;
mod run;
mod scylladb;
mod util;

pub use cli::run;
