//! `kubectl scylla hold`.

use std::time::Duration;

use super::configuration::Configuration;
use super::selection::Selection;
use super::{Error, Exit, complain, print};
use crate::apply::pause::Unguarded;
use crate::apply::view::View;
use crate::apply::{self, lock, permissions, writes};
use crate::cluster::api::{Address, Api};
use crate::cluster::connection::Connection;
use crate::engine::decision::Memory;
use crate::engine::rest;
use crate::engine::state::State;
use crate::plan::subject::Subject;
use crate::report::text;
use crate::snapshot::inventory::Kind;
use crate::{checks, words};

/// Keep changes from reaching pods until `apply --safe NAME` steps through them
///
/// For changes that something else writes: a GitOps tool, or an upgrade of the operator. A hold does not stop scaling.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
}

const EXAMPLES: &str = "Examples:
  # Before a change is merged
  kubectl scylla hold orders -n scylla

  # Before the operator is upgraded
  kubectl scylla hold -A";

pub async fn run(Arguments { selection }: Arguments, connection: &Connection) -> Result<Exit, Error> {
    if !selection.is_given() {
        return Err(Error::Usage("name a ScyllaCluster, or pass -A for all of them".into()));
    }
    let api = connection.open().await?;
    let subjects = selection.load(&api, &Configuration::default()).await?.subjects;
    if subjects.is_empty() {
        return Err(Error::Usage("there is no ScyllaCluster to hold".into()));
    }
    for namespace in subjects.iter().map(|subject| &subject.id().namespace) {
        permissions::require(&api, namespace, &[("patch", Address::all(Kind::StatefulSet, namespace))]).await?;
    }
    let signature = format!("{} since {}", lock::whoami(&api).await, apply::now());
    let mut exit = Exit::Passed;
    for subject in &subjects {
        let id = subject.id();
        match hold(&api, subject, &signature).await {
            Ok(state) => {
                let (racks, warnings) = (words::count(state.racks.len(), "rack"), Unguarded::of(&state).warnings());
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
                        words::inert(&checks::command("apply --safe", id))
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
async fn hold(api: &Api, subject: &Subject, signature: &str) -> Result<State, Error> {
    if let Some(holder) = lock::holder(api, subject.id()).await.ok().flatten() {
        return Err(apply::Error::Locked { id: subject.id().clone(), holder }.into());
    }
    for _ in 0..50 + 2 * subject.before.racks.len() {
        let view = View::read(api, &subject.desired, &[], &subject.before.operator).await?;
        if view.state.report.upgrading {
            return Err(Error::Usage(
                "a ScyllaDB upgrade is running, and the partitions are the operator's until it ends".into(),
            ));
        }
        if view.state.racks.is_empty() {
            return Err(Error::Usage("it has no StatefulSet yet".into()));
        }
        if let Some(rack) = view.state.racks.iter().find(|rack| rack.lacks_stateful_set) {
            return Err(Error::Usage(format!("rack {} has no StatefulSet", rack.name)));
        }
        let Some(action) = rest::next(&view.state, &view.state.cluster, &Memory::new(&view.state), None) else {
            return Ok(view.state);
        };
        match writes::position(api, &view, &action, signature).await {
            Err(error) if !error.is_passing() => return Err(error.into()),
            Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
            Ok(()) => {}
        }
    }
    Err(Error::Usage("its StatefulSets keep changing".into()))
}
