//! A setting that is removed from the manifest, and stays on the pods.

use super::needs::nothing_more;
use super::{Check, Context};
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::operator::release::Behaviour;
use crate::util::words;

pub const REMOVAL_IGNORED: FindingKind = FindingKind {
    id: "removal-ignored",
    severity: Severity::Warning,
    meaning: "From operator 1.15, a setting that is removed stays on the ScyllaDBDatacenter, and so on the pods.",
    advice: "Remove the annotation from the ScyllaDBDatacenter as well, under a hold.",
};

pub const CHECK: Check = Check { defines: &[REMOVAL_IGNORED], needs: nothing_more, run: &[kept_settings] };

fn kept_settings(context: &Context) -> Vec<Finding> {
    if !context.release().does(Behaviour::UsesDatacenter) {
        return Vec::new();
    }
    let id = &context.desired().id;
    let kept = context.changes.iter().filter_map(|change| {
        let name = words::shell(&id.name);
        let namespace = words::shell(&id.namespace);
        let remove = format!("kubectl annotate scylladbdatacenter {name} -n {namespace} {}-", change.kept_by()?);
        let message = format!("{} stays in force: the ScyllaDBDatacenter keeps it as an annotation.", change.path);
        let remedy = format!(
            "Afterwards run `{}`, `{remove}` and `{}`.",
            context.input.command("hold"),
            context.input.command("apply --safe")
        );
        Some(Finding::new(REMOVAL_IGNORED, message, remedy).at(change.path.clone()))
    });
    kept.collect()
}
