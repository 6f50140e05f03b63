//! What becomes of the data of a node that is removed.

use std::collections::BTreeMap;

use super::needs::{Outlook, Wanted};
use super::{Check, Context};
use crate::engine::route::StepKind;
use crate::k8s::kind::Kind;
use crate::k8s::views::Volume;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::operator::names::claim_name;
use crate::util::words;

pub const VOLUMES_DELETED: FindingKind = FindingKind {
    id: "volumes-deleted",
    severity: Severity::Info,
    meaning: "The operator deletes the volume claim of each node that it decommissions. The volume's reclaim policy decides whether the data goes with it.",
    advice: "To keep a volume, set its persistentVolumeReclaimPolicy to Retain first.",
};

pub const CHECK: Check = Check { defines: &[VOLUMES_DELETED], needs, run: &[deleted_volumes] };

fn needs(outlook: &Outlook) -> Vec<Wanted> {
    if outlook.removes_nodes() && outlook.has_volumes() {
        vec![Wanted::All(Kind::PersistentVolume)]
    } else {
        Vec::new()
    }
}

fn deleted_volumes(context: &Context) -> Vec<Finding> {
    let mut claims_by_policy = BTreeMap::<_, Vec<_>>::new();
    for pod in pods_of(context, StepKind::Decommission).chain(pods_of(context, StepKind::Delete)) {
        claims_by_policy.entry(reclaim_policy(context, pod)).or_default().push(claim_name(pod));
    }
    let finding = |(policy, claims): (Option<&str>, Vec<String>)| {
        let keep = VOLUMES_DELETED.advice;
        let (fate, remedy) = match policy {
            Some("Retain") => (
                "The reclaim policy is Retain, so the data stays on disk".into(),
                "Delete the released volumes when they are no longer needed.",
            ),
            Some(policy) => (format!("The reclaim policy is {policy}, so the data is erased"), keep),
            None => ("The reclaim policy was not seen; by default the data is erased".into(), keep),
        };
        Finding::new(
            VOLUMES_DELETED,
            format!(
                "The operator deletes {}: {}. {fate}.",
                words::count(claims.len(), "volume claim"),
                words::list(claims)
            ),
            remedy,
        )
    };
    claims_by_policy.into_iter().map(finding).collect()
}

fn pods_of<'a>(context: &Context<'a>, kind: StepKind) -> impl Iterator<Item = &'a str> {
    context.route.steps_of(kind).filter_map(|step| step.pod.as_deref())
}

fn reclaim_policy<'a>(context: &'a Context, pod: &str) -> Option<&'a str> {
    let of_class = || {
        let class = context.existing(Kind::StorageClass, context.node(pod).claim?.storage_class()?)?;
        Some(class["reclaimPolicy"].as_str().unwrap_or("Delete"))
    };
    context.volume_of(pod).and_then(Volume::reclaim_policy).or_else(of_class)
}
