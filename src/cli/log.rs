//! `-v N`, with the levels that kubectl uses for the same things.

use std::io;

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

pub fn start(verbosity: u32) {
    let level = match verbosity {
        0..2 => return,
        2..4 => LevelFilter::INFO,
        4..6 => LevelFilter::DEBUG,
        6.. => LevelFilter::TRACE,
    };
    // Only our own lines. A library's may hold a header or a body, and so a credential or a ConfigMap's value.
    let ours = Targets::new().with_target(env!("CARGO_CRATE_NAME"), level);
    let lines = tracing_subscriber::fmt::layer().with_writer(io::stderr).with_target(false);
    let _ = tracing_subscriber::registry().with(lines).with(ours).try_init();
}
