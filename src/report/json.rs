//! The plan for programs.

use std::io::{self, Write};

use crate::plan::Plan;

/// A minor version adds keys; a major one may break.
pub const FORMAT_VERSION: &str = "1.0";

const ENCODED_AT_ONCE: usize = 250;

pub fn write(out: &mut dyn Write, plans: &[Plan]) -> io::Result<()> {
    // Each plan is encoded on its own, so that many can be at once. A string in JSON has no line break to indent.
    let encode = |plan| serde_json::to_string_pretty(plan).map(|text| text.replace('\n', "\n    "));
    let encoded = plans.chunks(ENCODED_AT_ONCE).flat_map(|plans| crate::util::parallel::map(plans, encode));
    write!(out, "{{\n  \"formatVersion\": \"{FORMAT_VERSION}\",\n  \"plans\": [")?;
    for (position, plan) in encoded.enumerate() {
        write!(out, "{}\n    {}", if position == 0 { "" } else { "," }, plan?)?;
    }
    writeln!(out, "\n  ]\n}}")
}
