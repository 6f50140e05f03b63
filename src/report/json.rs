//! The plan for programs.

use std::io::{self, Write};

use serde::Serialize;

use crate::plan::Plan;

/// A minor version adds keys; a major one may break.
pub const FORMAT_VERSION: &str = "1.0";

pub fn write(out: &mut dyn Write, plans: &[Plan]) -> io::Result<()> {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Document<'a> {
        format_version: &'a str,
        plans: &'a [Plan],
    }
    serde_json::to_writer_pretty(&mut *out, &Document { format_version: FORMAT_VERSION, plans })?;
    writeln!(out)
}
