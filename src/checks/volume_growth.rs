//! What `--grow-volumes` needs, and what it costs.

use std::collections::BTreeSet;

use super::needs::{Outlook, Wanted};
use super::{Check, Context};
use crate::engine::route::StepKind;
use crate::input::transition::Transition;
use crate::k8s::inventory::Inventory;
use crate::k8s::kind::Kind;
use crate::k8s::quantity::millis;
use crate::k8s::views::{StorageClass, View};
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::observe::{self, volumes};
use crate::operator::capacity;
use crate::util::json::Lenient;
use crate::util::words;

pub const GROWTH_BLOCKED: FindingKind = FindingKind {
    id: "growth-blocked",
    severity: Severity::Error,
    meaning: "`--grow-volumes` would stop halfway: a StorageClass lets no volume grow, a finalizer keeps an object from being created again, or an upgrade is under way.",
    advice: "Set `allowVolumeExpansion` if the driver can expand volumes, or else move to a new rack. Remove the finalizer, or let the upgrade end, first.",
};

pub const CLUSTER_RECREATED: FindingKind = FindingKind {
    id: "cluster-recreated",
    severity: Severity::Warning,
    meaning: "`--grow-volumes` deletes the ScyllaCluster and creates it again, so ScyllaDB Manager gives the cluster a new id. Its StatefulSets forget their older pod templates.",
    advice: "Note the old id, to restore or delete the backups that are filed under it. Create again the tasks that were made with `sctool`.",
};

pub const CHECK: Check = Check {
    defines: &[GROWTH_BLOCKED, CLUSTER_RECREATED],
    needs: storage_classes,
    run: &[fixed_classes, finalizers, unfinished_upgrade, new_manager_id, lost_revisions],
};

fn storage_classes(outlook: &Outlook) -> Vec<Wanted> {
    let classes = growing(outlook.transition, outlook.current).into_iter().filter_map(|(_, class)| class);
    classes.map(|class| Wanted::One(Kind::StorageClass, class.to_owned())).collect()
}

/// Each rack whose claims are to grow, with each class that they have. Where no claim was seen, it is the spec's.
fn growing<'a>(transition: &'a Transition, objects: &'a Inventory) -> BTreeSet<(&'a str, Option<&'a str>)> {
    let Transition { before, desired, settings, .. } = transition;
    let mut growing = BTreeSet::new();
    for rack in before.racks.iter().filter(|rack| settings.grows_volumes && rack.replicas > 0) {
        let [size, wanted] = [&before.cluster, desired].map(|cluster| millis(capacity::of(cluster.body(), &rack.name)));
        let claims = volumes::claims_of(&before.cluster, rack, objects);
        let small = claims.iter().filter(|claim| claim.requested_storage() < wanted);
        growing.extend(small.map(|claim| (&*rack.name, claim.storage_class().filter(|class| !class.is_empty()))));
        let named = desired.rack(&rack.name).and_then(|rack| rack.storage["storageClassName"].as_str());
        growing.extend(named.filter(|_| claims.is_empty() && size < wanted).map(|class| (&*rack.name, Some(class))));
    }
    growing
}

fn fixed_classes(context: &Context) -> Vec<Finding> {
    if context.route.count(StepKind::Grow) == 0 {
        return Vec::new();
    }
    let objects = &context.surroundings.current;
    let new_rack = "rename the rack with its new storage, and `apply --safe` moves its data to new nodes";
    let finding = |(rack, class): (&str, Option<&str>)| {
        let blocked = |why: &str| format!("The claims of rack {rack} can't grow: {why}.");
        let finding = match class.map(|name| (name, objects.find::<StorageClass>("", name))) {
            Some((_, Some(class))) if class.allows_expansion() => return None,
            Some((name, Some(_))) => Finding::new(
                GROWTH_BLOCKED,
                blocked(&format!("StorageClass {name} does not allow expansion")),
                format!("If its driver can expand volumes, set allowVolumeExpansion on it. If not, {new_rack}."),
            ),
            Some((name, None)) if !objects.is_absent(Kind::StorageClass, "", name) => Finding::new(
                GROWTH_BLOCKED,
                format!("StorageClass {name} was not seen, and may not let the claims of rack {rack} grow."),
                "Check that it has allowVolumeExpansion.",
            )
            .with_severity(Severity::Warning),
            Some((name, None)) => Finding::new(
                GROWTH_BLOCKED,
                blocked(&format!("there is no StorageClass {name}")),
                format!("Create it again, or {new_rack}."),
            ),
            None => Finding::new(GROWTH_BLOCKED, blocked("they have no StorageClass"), format!("Instead, {new_rack}.")),
        };
        Some(finding.at(capacity::path(rack)))
    };
    growing(context.input, objects).into_iter().filter_map(finding).collect()
}

fn finalizers(context: &Context) -> Vec<Finding> {
    if context.route.count(StepKind::Recreate) == 0 {
        return Vec::new();
    }
    let cluster = &context.before().cluster;
    let sets = observe::stateful_sets(cluster, &context.surroundings.current).map(|(_, set)| set.json());
    let owners = context.input.stored.iter().chain(context.existing(Kind::ScyllaDBDatacenter, &cluster.id.name));
    let deleted = owners.chain(sets.filter(|set| !capacity::agree(context.desired().body(), set)));
    let finding = |object: &serde_json::Value| {
        let finalizers = words::list(object["metadata"]["finalizers"].items().iter().map(Lenient::text));
        let (kind, name) = (object["kind"].text(), object.name());
        let message = format!("{kind} {name} must be deleted, and {finalizers} would delay that, or act on it.");
        let remedy = "Remove the finalizer for the time of the apply.";
        (!finalizers.is_empty()).then(|| Finding::new(GROWTH_BLOCKED, message, remedy))
    };
    deleted.filter_map(finding).collect()
}

/// The operator keeps its place in an upgrade in the objects that would be deleted, and in their partitions.
fn unfinished_upgrade(context: &Context) -> Vec<Finding> {
    let before = context.before();
    let grows = context.input.rejections.iter().any(|rejection| context.input.grows_past(rejection));
    let is_upgrading = before.report.upgrading || before.is_upgrade_to(&before.cluster.spec.version);
    let version = &before.cluster.spec.version;
    let message = format!("The ScyllaCluster must be deleted, and its upgrade to {version} is not over.");
    let remedy = "Finish the upgrade first. If a volume is about to fill, patch its claim: that restarts nothing.";
    Vec::from_iter((grows && is_upgrading).then(|| Finding::new(GROWTH_BLOCKED, message, remedy)))
}

fn new_manager_id(context: &Context) -> Vec<Finding> {
    if context.route.count(StepKind::Recreate) == 0 {
        return Vec::new();
    }
    let id = context.input.stored.as_ref().and_then(|stored| stored["status"]["managerId"].as_str());
    let message = format!(
        "The ScyllaCluster is deleted and created again, so ScyllaDB Manager, if you run it, gives the cluster a new id{}. \
         Its tasks start afresh, the next backup uploads all data, and earlier backups stay under the old id, where no \
         retention deletes them.",
        id.map(|id| format!(" in place of {id}")).unwrap_or_default()
    );
    let remedy = "Let running backups and repairs end, and note the id and the tasks that \
        `sctool tasks` shows. Afterwards, create again those that the spec does not have.";
    vec![Finding::new(CLUSTER_RECREATED, message, remedy)]
}

/// A hold brings a pod back on its old template only while its StatefulSet knows of that.
fn lost_revisions(context: &Context) -> Vec<Finding> {
    if context.route.count(StepKind::Recreate) == 0 {
        return Vec::new();
    }
    let before = context.before();
    let outdated = before.nodes(|_| true).filter(|(node_ref, node)| {
        node.has_pod() && node.revision.template != before.racks[node_ref.rack].revision.template
    });
    let pods: Vec<_> = outdated.map(|(node_ref, _)| before.pod_name(node_ref)).collect();
    let message = format!(
        "A rollout is unfinished, and new StatefulSets know only its new pod template. From then on, no hold keeps {} from coming back on that one.",
        words::list(&pods)
    );
    let remedy =
        "Finish or abort the rollout first. If a volume is about to fill, patch its claim: that restarts nothing.";
    Vec::from_iter((!pods.is_empty()).then(|| Finding::new(CLUSTER_RECREATED, message, remedy)))
}
