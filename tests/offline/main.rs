//! Tests of the built plugin that need no cluster.

mod architecture;
mod ci_formats;
mod classes;
mod command_line;
#[path = "../common/mod.rs"]
mod common;
mod crd_facts;
mod crds;
mod dead_ends;
mod deploy;
mod distribution;
mod docs;
mod gates;
mod gitops;
mod incidents;
mod injected;
mod limits;
mod live_state;
mod members;
mod observed;
mod operator_config;
mod orphans;
mod overlays;
mod policy;
mod project;
mod quorum;
mod rendering;
mod reports;
mod resizes;
mod revisions;
mod schema_dumps;
mod shell;
mod snapshots;
mod sources;
mod stages;
mod support;
