//! What the disruption controller makes of a PodDisruptionBudget.

use serde::Serialize;

use super::selector::Selector;
use super::views::{DisruptionBudget, View};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Budget {
    pub name: String,
    pub selector: Selector,
    pub limit: Limit,
    /// The pods that it selects besides this cluster's nodes.
    pub other_pods: Vec<OtherPod>,
    /// `status.disruptionsAllowed`, where it is current.
    pub reported: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    MaxUnavailable(Amount),
    MinAvailable(Amount),
    /// Neither is set, and the controller then allows nothing.
    Unset,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Amount {
    Pods(u32),
    Percent(u32),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OtherPod {
    pub name: String,
    pub ready: bool,
    pub owner: Owner,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Owner {
    /// A controller with a replica count.
    Scalable,
    /// A Job or DaemonSet, as `Kind/name`. The disruption controller cannot count its pods, and gives up.
    Unscalable(String),
    Nobody,
}

/// The cluster's own nodes that a budget selects.
#[derive(Clone, Copy, Debug, Default)]
pub struct Selected {
    /// The replicas of every StatefulSet that has a selected pod.
    pub scale: u32,
    pub pods: u32,
    pub ready: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Allowance {
    pub name: String,
    pub healthy: u32,
    pub desired_healthy: u32,
    pub disruptions_allowed: u32,
    /// The controller cannot work the budget out, and allows nothing.
    pub sync_failed: bool,
}

impl Budget {
    pub fn new(name: &str, selector: Selector, limit: Limit) -> Self {
        Self { name: name.to_owned(), selector, limit, other_pods: Vec::new(), reported: None }
    }

    /// None if it selects nothing.
    pub fn read(object: DisruptionBudget) -> Option<Self> {
        Some(Self {
            reported: object.disruptions_allowed(),
            ..Self::new(object.name(), object.selector()?, object.limit())
        })
    }

    pub fn allowance(&self, nodes: Selected) -> Allowance {
        let count = |test: fn(&OtherPod) -> bool| self.other_pods.iter().filter(|pod| test(pod)).count() as u32;
        let healthy = nodes.ready + count(|pod| pod.ready);
        let scale = nodes.scale + count(|pod| pod.owner == Owner::Scalable);
        let (expected, desired_healthy) = match self.limit {
            Limit::MinAvailable(Amount::Pods(least)) => (nodes.pods + count(|_| true), least),
            Limit::MinAvailable(least) => (scale, least.of(scale)),
            Limit::MaxUnavailable(most) => (scale, scale.saturating_sub(most.of(scale))),
            Limit::Unset => (0, 0),
        };
        let needs_scale = !matches!(self.limit, Limit::MinAvailable(Amount::Pods(_)) | Limit::Unset);
        let sync_failed = needs_scale && count(|pod| matches!(pod.owner, Owner::Unscalable(_))) > 0;
        let disruptions_allowed =
            if sync_failed || expected == 0 { 0 } else { healthy.saturating_sub(desired_healthy) };
        Allowance { name: self.name.clone(), healthy, desired_healthy, disruptions_allowed, sync_failed }
    }
}

impl Amount {
    fn of(self, total: u32) -> u32 {
        match self {
            Self::Pods(pods) => pods,
            Self::Percent(percent) => total.saturating_mul(percent).div_ceil(100),
        }
    }
}
