//! Steps during which schema and topology changes fail.

use super::needs::nothing_more;
use super::{Check, Context};
use crate::engine::route::StepKind;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::model::overrides::Override;
use crate::util::words;

pub const RAFT_MAJORITY_LOSS: FindingKind = FindingKind {
    id: Override::RaftMajorityLoss.id(),
    severity: Severity::Warning,
    meaning: "During a step, Raft group 0 may have no majority. Schema and topology changes stop; reads and writes go on. It is an error on the safe route, whose gate it shuts.",
    advice: "Run three or more nodes.",
};

pub const CHECK: Check = Check { defines: &[RAFT_MAJORITY_LOSS], needs: nothing_more, run: &[raft] };

fn raft(context: &Context) -> Vec<Finding> {
    let losing = context.route.steps_of(StepKind::Restart).filter(|step| !step.is_a_repair);
    let losing: Vec<_> = losing.filter_map(|step| Some((step.pod.as_ref()?, step.availability.lost_raft()?))).collect();
    let finding = |(_, margin): &(_, crate::scylladb::replicas::Margin)| {
        let pods = words::list(losing.iter().map(|(pod, _)| pod));
        let voters = words::count(margin.live as usize, "live voter");
        let message = format!(
            "During the restart of {pods}, Raft may have {voters} and needs {}. Schema and topology changes stop meanwhile.",
            margin.needed
        );
        Finding::new(RAFT_MAJORITY_LOSS, message, RAFT_MAJORITY_LOSS.advice)
    };
    losing.first().map(finding).into_iter().collect()
}
