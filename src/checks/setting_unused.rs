//! Settings that apply to nothing, so that the plan rests on an assumption in their place.

use super::needs::nothing_more;
use super::shared::joining::joins_a_database;
use super::{Check, Context};
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::scylladb::database::Weight;
use crate::scylladb::keyspace::{Keyspace, Replication};
use crate::util::words;

pub const SETTING_UNUSED: FindingKind = FindingKind {
    id: "setting-unused",
    severity: Severity::Warning,
    meaning: "A datacenter, keyspace or cluster that the schema or the policy file names is not among those planned, so the plan rests on an assumption in its place.",
    advice: "Correct the name.",
};

pub const CHECK: Check = Check { defines: &[SETTING_UNUSED], needs: nothing_more, run: &[unused] };

fn unused(context: &Context) -> Vec<Finding> {
    let settings = &context.input.settings;
    let own = &context.desired().spec.datacenter.name;
    let given = settings.keyspaces.iter().flat_map(|keyspaces| keyspaces.iter());
    let essential: Vec<_> = given.filter(|keyspace| Weight::of(&keyspace.name) == Weight::Essential).collect();
    let is_elsewhere = |keyspace: &&Keyspace| matches!(&keyspace.replication, Replication::PerDatacenter(factors) if !factors.contains_key(own));
    // None is assumed for arbiters, or for a datacenter that the keyspaces have left.
    let is_assumed = context
        .database
        .requirements
        .iter()
        .any(|requirement| matches!(requirement.replication, Replication::EveryDatacenter(_)));
    let lacks_datacenter = is_assumed
        && !joins_a_database(context)
        && context.input.seen_keyspaces().is_none()
        && !essential.is_empty()
        && essential.iter().all(is_elsewhere);
    let replication = format!("The replication given has no data in datacenter {own}, so a factor was assumed.");

    let is_judged =
        |name: &&String| context.database.requirements.iter().any(|requirement| requirement.keyspaces.contains(name));
    let unknown = words::list(settings.consistency_by_keyspace.keys().filter(|name| !is_judged(name)));
    let levels = format!(
        "There is no keyspace {unknown}, although the policy file gives it a level. Unless it is quoted in CQL, a name is in lower case."
    );

    let messages = [lacks_datacenter.then_some(replication), (!unknown.is_empty()).then_some(levels)];
    let finding = |message| Finding::new(SETTING_UNUSED, message, SETTING_UNUSED.advice);
    let matters = context.before().exists && context.moves_nodes();
    messages.into_iter().flatten().map(|message| finding(message).info_unless(matters)).collect()
}
