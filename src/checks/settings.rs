//! Settings that apply to nothing, so that the plan rests on an assumption in their place.

use super::Context;
use crate::availability::database::Weight;
use crate::availability::keyspace::{Keyspace, Replication};
use crate::finding::{Finding, FindingId};
use crate::words;

pub fn unused(context: &Context) -> Vec<Finding> {
    let (settings, own) = (&context.subject.settings, &context.desired().spec.datacenter.name);
    let given = settings.keyspaces.iter().flat_map(|keyspaces| keyspaces.iter());
    let essential: Vec<_> = given.filter(|keyspace| Weight::of(&keyspace.name) == Weight::Essential).collect();
    let is_elsewhere = |keyspace: &&Keyspace| matches!(&keyspace.replication, Replication::PerDatacenter(factors) if !factors.contains_key(own));
    let lacks_datacenter =
        context.subject.seen_keyspaces().is_none() && !essential.is_empty() && essential.iter().all(is_elsewhere);
    let replication = format!("The replication given has no data in datacenter {own}, so a factor was assumed.");

    let is_judged = |name: &&String| context.database.demands.iter().any(|demand| demand.keyspaces.contains(name));
    let unknown = words::list(settings.consistency_by_keyspace.keys().filter(|name| !is_judged(name)));
    let levels = format!(
        "There is no keyspace {unknown}, although the policy file gives it a level. Unless it is quoted in CQL, a name is in lower case."
    );

    let messages = [lacks_datacenter.then_some(replication), (!unknown.is_empty()).then_some(levels)];
    let finding = |message| Finding::new(FindingId::SettingUnused, message, FindingId::SettingUnused.advice());
    let matters = context.before().exists && context.moves_nodes();
    messages.into_iter().flatten().map(|message| finding(message).info_unless(matters)).collect()
}
