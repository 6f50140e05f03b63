//! Writes the manifests of `--emit-stages`.

use std::path::Path;
use std::{fs, io};

use serde_json::Value;

use super::CliError;
use crate::manifest;
use crate::plan::Plan;
use crate::report::stages;
use crate::util::words;

/// The folder must be new or empty: a stage that is left from another plan would be merged with these.
pub fn write(folder: &Path, plans: &[Plan]) -> Result<(), CliError> {
    let failed = |error: io::Error| CliError::Usage(format!("cannot write stages to {}: {error}", folder.display()));
    fs::create_dir_all(folder).map_err(failed)?;
    if fs::read_dir(folder).map_err(failed)?.next().is_some() {
        return Err(CliError::Usage(format!(
            "--emit-stages needs a new or empty folder, and {} is not",
            folder.display()
        )));
    }
    let mut all: Vec<_> = plans.iter().flat_map(|plan| &plan.staging).flat_map(|staging| &staging.stages).collect();
    all.sort_by_key(|stage| &stage.file);
    for (number, stage) in (1..).zip(&all) {
        let heading = format!("# Stage {number} of {}. {}", all.len(), stages::judgement(stage));
        let text = format!("{}\n{}", words::inert(&heading), yaml(&stage.manifest));
        fs::write(folder.join(&stage.file), text).map_err(failed)?;
    }
    Ok(())
}

/// The YAML writer leaves `yes` and `on` bare, which kubectl reads as booleans. JSON is YAML too, and never ambiguous.
fn yaml(object: &Value) -> String {
    let reads_back = |text: &String| manifest::parse_value(text, "").is_ok_and(|read| read.value == *object);
    serde_yaml::to_string(object).ok().filter(reads_back).unwrap_or_else(|| format!("{object:#}\n"))
}
