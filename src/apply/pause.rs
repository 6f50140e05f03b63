//! Why a run pauses, and what a hold leaves open.

use serde::{Deserialize, Serialize};

use crate::engine::requests::{self, PendingStep};
use crate::engine::rest;
use crate::engine::route::StepKind;
use crate::engine::state::State;
use crate::words;

/// The ids are part of the JSON. `docs/apply.md` lists them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PauseReason {
    Requested,
    Interrupted,
    MaxSteps,
    StepTimeout,
    ForeignChange,
    UnplannedStep,
    OperatorDegraded,
    Refused,
    /// Also any reason that a later release has written.
    #[serde(other)]
    Error,
}

/// What can still happen to nodes while no run is there to gate it.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Unguarded {
    pub in_flight: Vec<PendingStep>,
    /// The pods that a new template from someone else's write would restart.
    pub exposed: Vec<String>,
}

impl Unguarded {
    pub fn of(state: &State) -> Self {
        let is_held = state.racks.iter().any(|rack| rack.is_restrained());
        let exposed = if is_held { rest::exposed(state) } else { Vec::new() };
        Self {
            in_flight: requests::in_flight(state),
            exposed: exposed.into_iter().map(|seat| state.pod_name(seat)).collect(),
        }
    }

    pub fn may_stop_a_node(&self) -> bool {
        self.in_flight.iter().any(|step| step.action != StepKind::Add)
    }

    /// One sentence for each kind, with no full stop.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if !self.in_flight.is_empty() {
            warnings.push(format!("under way or still to come, with no gate: {}", words::list(&self.in_flight)));
        }
        if !self.exposed.is_empty() {
            warnings.push(format!(
                "if someone else changes the pod template meanwhile, {} would restart with no gate",
                words::list(&self.exposed)
            ));
        }
        warnings
    }
}
