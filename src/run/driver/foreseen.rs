//! Holds a run to the plan that the user saw. The cluster can change under it, and the engine would then go another way.

use crate::engine::route::StepKind;

/// The steps of the plan that start or stop a node, with their pods.
pub struct Foreseen(Vec<(StepKind, String)>);

impl Foreseen {
    pub fn new(moves: impl IntoIterator<Item = (StepKind, String)>) -> Self {
        Self(moves.into_iter().collect())
    }

    pub fn covers(&self, kind: StepKind, pod: &str) -> bool {
        let mut planned = self.0.iter().filter(|(_, planned_pod)| planned_pod == pod).map(|(kind, _)| *kind);
        match kind {
            // Whoever agreed to any step of a node has agreed to its being away for a while.
            StepKind::Restart => planned.next().is_some(),
            // These move data, and are never undone.
            StepKind::Add | StepKind::Decommission | StepKind::Replace => planned.any(|planned| planned == kind),
            _ => true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_add_or_a_decommission_must_itself_be_in_the_plan() {
        let plan = Foreseen::new([(StepKind::Restart, "a-3".into()), (StepKind::Add, "a-4".into())]);
        assert!(plan.covers(StepKind::Restart, "a-3") && plan.covers(StepKind::Add, "a-4"));
        assert!(!plan.covers(StepKind::Add, "a-3"));
        assert!(!plan.covers(StepKind::Decommission, "a-3"));
        assert!(!plan.covers(StepKind::Restart, "a-2"));
        assert!(plan.covers(StepKind::Adopt, "a-2"));
    }
}
