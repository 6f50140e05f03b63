//! Whether kube-scheduler would find a host for each of some pods, started one after another.
//!
//! We know its filters, but not which of the hosts that pass them it will choose. So each choice is followed, and a pod
//! is stranded if any of them leaves it no host.

mod demand;
pub mod node_selector;
mod occupancy;
mod search;
mod supply;

pub use demand::{Demand, pod_terms};
pub use occupancy::{Objection, Occupancy, own_objection};
pub use search::{PodEvent, Stranding, StrandingCause, first_stranding};
pub use supply::{Supply, VolumeOrder, reaches};

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
