//! `kubectl scylla hold`.

use super::selection::ClusterSelection;
use super::{CliError, Exit};
use crate::client::api::Address;
use crate::client::connection::Connection;
use crate::k8s::kind::Kind;
use crate::load::configuration::Configuration;
use crate::model::target;
use crate::report::{events, text};
use crate::run::hold::hold;
use crate::run::pause::Unguarded;
use crate::run::{lock, permissions};
use crate::util::terminal::{complain, print};
use crate::util::{clock, words};

/// Keep changes from reaching pods until `apply --safe NAME` steps through them
///
/// For changes that something else writes: a GitOps tool, or an upgrade of the operator. A hold does not stop scaling.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct HoldArguments {
    #[command(flatten)]
    selection: ClusterSelection,
}

const EXAMPLES: &str = "Examples:
  # Before a change is merged
  kubectl scylla hold orders -n scylla

  # Before the operator is upgraded
  kubectl scylla hold -A";

pub async fn run(HoldArguments { selection }: HoldArguments, connection: &Connection) -> Result<Exit, CliError> {
    if !selection.is_given() {
        return Err(CliError::Usage("name a ScyllaCluster, or pass -A for all of them".into()));
    }
    let api = connection.open().await?;
    let inputs = selection.load(&api, &Configuration::default()).await?.inputs;
    if inputs.is_empty() {
        return Err(CliError::Usage("there is no ScyllaCluster to hold".into()));
    }
    for namespace in inputs.iter().map(|input| &input.id().namespace) {
        permissions::require(&api, namespace, &[("patch", Address::all(Kind::StatefulSet, namespace))]).await?;
    }
    let signature = format!("{} since {}", lock::whoami(&api).await, clock::now());
    let mut exit = Exit::Passed;
    for input in &inputs {
        let id = input.id();
        match hold(&api, input, &signature).await {
            Ok(state) => {
                let racks = words::count(state.racks.len(), "rack");
                let warnings = events::warnings(&Unguarded::of(&state));
                warnings.iter().for_each(|warning| complain("warning", &format!("{id}: {warning}")));
                let message = if warnings.is_empty() {
                    format!("{id} is held: no change reaches the pods of its {racks} until you run")
                } else {
                    format!("{id} is held but for that, until you run")
                };
                print(|out| {
                    writeln!(
                        out,
                        "{}\n  {}",
                        text::indented(&message, 0).join("\n"),
                        words::inert(&target::command("apply --safe", id))
                    )
                })?;
            }
            Err(error) => {
                complain("error", &format!("{id} is not held: {error}"));
                exit = Exit::Failed;
            }
        }
    }
    Ok(exit)
}
