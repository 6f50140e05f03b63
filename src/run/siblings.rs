//! Fresh readings of the other members of a database, each through its own context.

use std::sync::Arc;

use futures::future::try_join_all;

use super::RunError;
use super::custody::{Custody, RunPart};
use super::reading::{Reading, SiblingReading};
use crate::client::watch::{Changes, Stale};
use crate::engine::activity;
use crate::k8s::inventory::Inventory;
use crate::load::survey;
use crate::observe::gossip_view;
use crate::operator::Operator;
use crate::operator::cluster::ScyllaCluster;

pub struct Siblings<'a> {
    custody: &'a Custody,
    members: Vec<Sibling>,
}

struct Sibling {
    /// Its place in the run.
    index: usize,
    uid: Option<String>,
    desired: Arc<ScyllaCluster>,
    operator: Operator,
    /// What was read, from one turn to the next.
    objects: Inventory,
}

impl<'a> Siblings<'a> {
    /// All parts but that at `own`.
    pub fn new(custody: &'a Custody, parts: &[RunPart], own: usize) -> Self {
        let sibling = |(index, RunPart { job, .. }): (usize, &RunPart)| Sibling {
            index,
            uid: job.journal.uid.clone(),
            desired: job.input.after_safe.clone(),
            operator: job.input.before.operator.clone(),
            objects: Inventory::default(),
        };
        Self { custody, members: parts.iter().enumerate().filter(|(index, _)| *index != own).map(sibling).collect() }
    }

    pub fn watch(&self, changes: &mut Changes) {
        for sibling in &self.members {
            changes.watch(self.custody.api(sibling.index), survey::workloads(&sibling.desired.id.namespace));
        }
    }

    /// All of them, or an error that names one. After an error, everything must be read again.
    pub async fn refresh(&mut self, stale: &Stale) -> Result<Vec<SiblingReading>, RunError> {
        let custody = self.custody;
        let read = |sibling| Sibling::read(sibling, custody, stale);
        Ok(try_join_all(self.members.iter_mut().map(read)).await?.into_iter().flatten().collect())
    }
}

impl Sibling {
    /// None while it is yet to be created.
    async fn read(&mut self, custody: &Custody, stale: &Stale) -> Result<Option<SiblingReading>, RunError> {
        let Self { index, uid, desired, operator, objects } = self;
        let read = async {
            let reading =
                Reading::refresh(custody.api(*index), desired, &[], operator, std::mem::take(objects), stale).await?;
            match uid {
                Some(uid) if reading.uid() != Some(uid) => Err(RunError::Vanished(desired.id.clone())),
                _ => Ok(reading),
            }
        };
        let Reading { state, objects: read, .. } = custody.while_in_reach(*index, read).await?;
        *objects = read;
        Ok(state.exists.then(|| SiblingReading {
            datacenter: state.node_counts(),
            activity: activity::of(&state, desired),
            host_ids: gossip_view::host_ids(&desired.id.name, objects.in_namespace(&desired.id.namespace)),
        }))
    }
}
