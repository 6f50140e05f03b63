//! External seeds that lead to no node, or are about to.
//!
//! The operator gives a datacenter's first node the external seeds alone, or itself if there are none. Any later node
//! also gets a pod of its own datacenter, and one seed that answers is enough.

mod directory;

use std::collections::BTreeSet;

use self::directory::{Directory, Lead, contact_of};
use super::needs::nothing_more;
use super::shared::joining::{profiles, running_peers, starts_a_datacenter};
use super::shared::version::is_upgraded_alike;
use super::{Check, Context};
use crate::engine::route::StepKind;
use crate::k8s::path::Path;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::observe::contacts::Contact;
use crate::util::words;

pub const STALE_SEEDS: FindingKind = FindingKind {
    id: "stale-seeds",
    severity: Severity::Warning,
    meaning: "A node is about to join and no external seed is a live node, or the change takes away the addresses that a datacenter has as seeds. It is an error for the first node of a datacenter, which then cannot join or founds a database of its own, and for the name of a node that is gone. Names outside Kubernetes' DNS, and datacenters that are not in view, are not judged.",
    advice: "Set spec.externalSeeds to the addresses that the finding prints, or to names that follow the nodes. `apply --safe` changes seeds with no restart.",
};

pub const CHECK: Check = Check {
    defines: &[STALE_SEEDS],
    needs: nothing_more,
    run: &[seeds_of_a_join, two_founders, former_seeds_of_a_join, moved_by_a_peer, moved_by_this_change],
};

const LASTING: &str = "Names or addresses that outlast a pod spare you that.";

fn at_seeds(finding: Finding) -> Finding {
    finding.at(Path::of("spec.externalSeeds"))
}

fn first_to_join<'a>(context: &Context<'a>) -> Option<&'a str> {
    context.route.steps_of(StepKind::Add).next()?.pod.as_deref()
}

fn seeds_of_a_join(context: &Context) -> Vec<Finding> {
    Vec::from_iter(judge(context, &context.desired().spec.external_seeds))
}

/// Of the datacenters that a database begins with, only one may have no seeds.
fn two_founders(context: &Context) -> Vec<Finding> {
    let founders = words::list(context.input.membership().iter().flat_map(|membership| &membership.founders));
    let is_one = starts_a_datacenter(context) && context.desired().spec.external_seeds.is_empty();
    if !is_one || founders.is_empty() || running_peers(context).next().is_some() {
        return Vec::new();
    }
    let message =
        format!("There are no external seeds here or in datacenter {founders}, so each founds a database of its own.");
    let remedy = "Create one datacenter first, and give the others its nodes as spec.externalSeeds.";
    vec![at_seeds(Finding::new(STALE_SEEDS, message, remedy).with_severity(Severity::Error))]
}

/// The operator scales a rack that is there before it gives it the new template.
fn former_seeds_of_a_join(context: &Context) -> Vec<Finding> {
    let before = context.before();
    let former = &before.cluster.spec.external_seeds;
    let rack = context.route.steps_of(StepKind::Add).next().and_then(|step| before.rack(step.rack.as_ref()?));
    if !context.is_direct() || rack.is_none() || *former == context.desired().spec.external_seeds {
        return Vec::new();
    }
    let fatal = judge(context, former).filter(|finding| finding.severity == Severity::Error);
    Vec::from_iter(fatal.map(|finding| Finding {
        message: format!("The operator adds nodes first, with the old seeds. {}", finding.message),
        remedy: "Use `kubectl scylla apply --safe`, which delivers the seeds first, or raise members later.".into(),
        ..finding
    }))
}

fn judge(context: &Context, seeds: &[String]) -> Option<Finding> {
    let pod = first_to_join(context)?;
    let peers = words::list(running_peers(context).map(|peer| &peer.datacenter.name));
    let is_first = starts_a_datacenter(context);
    if peers.is_empty() || (seeds.is_empty() && !is_first) {
        return None;
    }
    let directory = Directory::new(context);
    let leads: Vec<_> = seeds.iter().map(|seed| (seed, directory.follow(seed))).collect();
    let those = |wanted| words::list(leads.iter().filter(|(_, lead)| *lead == wanted).map(|(seed, _)| seed));
    let (dead, gone) = (those(Lead::Dead), those(Lead::Unresolvable));
    let (severity, message) = if seeds.is_empty() {
        let message = format!(
            "There are no external seeds, so {pod} founds a database of its own and never joins datacenter {peers}."
        );
        (Severity::Error, message)
    } else if !gone.is_empty() {
        let message = format!(
            "No node has the name {gone}. {pod} exits on a seed that does not resolve, whatever the others are."
        );
        (Severity::Error, message)
    } else if dead.is_empty() {
        return None;
    } else if leads.iter().any(|(_, lead)| *lead != Lead::Dead) {
        (Severity::Info, format!("No live node is at {dead}. {pod} tries the other seeds too."))
    } else if is_first {
        let message = format!(
            "No external seed is a live node of datacenter {peers}: {dead}. {pod} has no other seed, and cannot join."
        );
        (Severity::Error, message)
    } else {
        let message = format!(
            "No external seed is a live node of datacenter {peers}: {dead}. {pod} can join only through the one pod of its own datacenter that the operator adds to them."
        );
        (Severity::Warning, message)
    };
    let remedy = match directory.good_seeds().join(", ") {
        good if good.is_empty() => format!("Set spec.externalSeeds to live nodes of datacenter {peers}."),
        good => format!("Set spec.externalSeeds to nodes that are up now: {good}."),
    };
    Some(at_seeds(Finding::new(STALE_SEEDS, message, remedy).with_severity(severity)))
}

fn is_passing(seed: &str, node: &Contact) -> bool {
    seed.trim().parse().is_ok_and(|address| node.passing.contains(&address))
}

/// Whether any seed but those that are `lost` may lead to a node.
fn has_another(directory: &Directory, seeds: &[String], lost: &[&String]) -> bool {
    seeds.iter().any(|seed| !lost.contains(&seed) && matches!(directory.follow(seed), Lead::Live | Lead::Unknown))
}

/// A node joins by the addresses of pods that the same input restarts.
fn moved_by_a_peer(context: &Context) -> Vec<Finding> {
    let seeds = &context.desired().spec.external_seeds;
    let mover = |seed: &str| {
        context.peers.iter().filter(|peer| peer.rolls).find(|peer| {
            peer.profile.as_ref().is_some_and(|profile| {
                let node = contact_of(seed, &profile.cluster, &profile.contacts);
                node.is_some_and(|node| is_passing(seed, node) && profile.restarted.contains(&node.pod))
            })
        })
    };
    let moved: Vec<_> = seeds.iter().filter(|seed| mover(seed).is_some()).collect();
    let Some(pod) = first_to_join(context).filter(|_| !moved.is_empty()) else { return Vec::new() };
    let message = format!(
        "{pod} joins by pod addresses that this same input moves, as it restarts their pods: {}.",
        words::list(&moved)
    );
    let remedy = format!("Restart those first, and add nodes afterwards with the addresses of that time. {LASTING}");
    let is_the_last = !has_another(&Directory::new(context), seeds, &moved);
    let mut finding = Finding::new(STALE_SEEDS, message, remedy).info_unless(is_the_last);
    let are_gone_by_then =
        moved.iter().filter_map(|seed| mover(seed)).all(|peer| restarts_first(context, &peer.datacenter.name));
    if is_the_last && are_gone_by_then && starts_a_datacenter(context) {
        finding.message += " They are gone before its turn, and it has no other seed.";
        finding.severity = Severity::Error;
    }
    vec![at_seeds(finding)]
}

/// Whether the safe route restarts that member's pods before it adds a node here. A member that it creates goes first,
/// but waits for an upgrade. Any other has its turn in the order of the input.
fn restarts_first(context: &Context, datacenter: &str) -> bool {
    let Some(membership) = context.input.membership().filter(|_| !context.is_direct()) else { return false };
    let mut earlier = membership.all.iter().take_while(|member| **member != membership.own);
    is_upgraded_alike(context, datacenter)
        || (context.before().exists && earlier.any(|member| member.datacenter == datacenter))
}

/// This route restarts or removes the nodes that another datacenter has as seeds.
fn moved_by_this_change(context: &Context) -> Vec<Finding> {
    let mut seeded = profiles(context).filter(|(_, peer)| !peer.cluster.spec.external_seeds.is_empty()).peekable();
    if seeded.peek().is_none() || !context.moves_nodes() {
        return Vec::new();
    }
    let pods = |kinds: &[StepKind]| -> BTreeSet<_> {
        let steps = context.route.steps.iter().filter(|step| kinds.contains(&step.action));
        steps.filter_map(|step| step.pod.as_ref()).collect()
    };
    let restarted = pods(&[StepKind::Restart]);
    let removed = pods(&[StepKind::Decommission, StepKind::Delete, StepKind::Stop]);
    let directory = Directory::new(context);
    let is_lost = |seed: &&String| {
        contact_of(seed, context.desired(), &directory.own).is_some_and(|node| {
            removed.contains(&node.pod) || (restarted.contains(&node.pod) && is_passing(seed, node))
        })
    };
    let finding = |(name, seeds): (&str, &Vec<String>)| {
        let lost: Vec<_> = seeds.iter().filter(is_lost).collect();
        let message = format!(
            "Datacenter {name} has {} among its external seeds, and no node will be there once this change has moved the pods. Its running nodes do not mind; the next to join does.",
            words::list(&lost)
        );
        let remedy = format!(
            "Afterwards, give datacenter {name} new seeds with `kubectl scylla apply --safe`, which restarts nothing for them. {LASTING}"
        );
        // One name that does not resolve is enough to stop a node.
        let loses_a_name = lost.iter().any(|seed| seed.trim().parse::<std::net::IpAddr>().is_err());
        let matters = loses_a_name || !has_another(&directory, seeds, &lost);
        (!lost.is_empty()).then(|| Finding::new(STALE_SEEDS, message, remedy).info_unless(matters))
    };
    seeded.map(|(name, peer)| (name, &peer.cluster.spec.external_seeds)).filter_map(finding).collect()
}
