//! `kubectl scylla hold`.

use std::time::Duration;

use super::selection::ClusterSelection;
use super::{CliError, Exit};
use crate::client::api::{Address, Api};
use crate::client::connection::Connection;
use crate::engine::progress::Progress;
use crate::engine::rest;
use crate::input::plan_input::PlanInput;
use crate::k8s::kind::Kind;
use crate::load::configuration::Configuration;
use crate::model::state::State;
use crate::model::target;
use crate::report::{events, text};
use crate::run::pause::Unguarded;
use crate::run::reading::Reading;
use crate::run::{RunError, lock, permissions, writes};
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

/// Returns a fresh reading that shows every rack at rest.
async fn hold(api: &Api, input: &PlanInput, signature: &str) -> Result<State, CliError> {
    if let Some(holder) = lock::holder(api, input.id()).await.ok().flatten() {
        return Err(RunError::Locked { id: input.id().clone(), holder }.into());
    }
    for _ in 0..50 + 2 * input.before.racks.len() {
        let reading = Reading::read(api, &input.desired, &[], &input.before.operator).await?;
        if reading.state.report.upgrading {
            return Err(CliError::Usage(
                "a ScyllaDB upgrade is running, and the partitions are the operator's until it ends".into(),
            ));
        }
        if reading.state.racks.is_empty() {
            return Err(CliError::Usage("it has no StatefulSet yet".into()));
        }
        if let Some(rack) = reading.state.racks.iter().find(|rack| rack.lacks_stateful_set) {
            return Err(CliError::Usage(format!("rack {} has no StatefulSet", rack.name)));
        }
        let Some(action) = rest::next(&reading.state, &reading.state.cluster, &Progress::new(&reading.state), None)
        else {
            return Ok(reading.state);
        };
        match writes::position(api, &reading, &action, signature).await {
            Err(error) if !error.is_transient() => return Err(error.into()),
            Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
            Ok(()) => {}
        }
    }
    Err(CliError::Usage("its StatefulSets keep changing".into()))
}
