//! Clusters that the policy names and a run does not have. That is usual, since a run may plan only a part.

use std::collections::BTreeMap;

use super::{Pattern, Policy};
use crate::checks::setting_unused::SETTING_UNUSED;
use crate::input::evidence::Notes;
use crate::input::transition::Transition;
use crate::k8s::meta::Id;
use crate::model::assumption::{Assumption, AssumptionId};
use crate::model::finding::Finding;
use crate::util::words;

/// `elsewhere` are the datacenters of its database that were found in other contexts or files.
pub fn notes(policy: &Policy, transition: &Transition, at_hand: &BTreeMap<Id, String>, elsewhere: &[&str]) -> Notes {
    let mut assumptions = Vec::new();
    let listed = policy.spread_databases(transition.id()).map(|(_, members)| members.len()).min().unwrap_or(0);
    if listed > 1 + elsewhere.len() {
        let message = format!(
            "Of the {listed} members that the policy file lists, only {} could be seen: no node is down in another.",
            1 + elsewhere.len()
        );
        assumptions.push(Assumption::new(AssumptionId::PeerNotSeen, message));
    }
    let own = policy.databases.get(transition.id());
    let members = policy.databases.iter().filter(|(_, database)| Some(*database) == own).map(|(member, _)| member);
    let unseen: Vec<_> = members.filter(|member| !at_hand.contains_key(member)).collect();
    if !unseen.is_empty() {
        assumptions.push(Assumption::new(
            AssumptionId::PeerNotSeen,
            format!("{}, of the same database, was not seen: no node is down there.", words::list(&unseen)),
        ));
    }
    let changes = transition.desired != transition.before.cluster;
    let findings =
        misspelled_member(policy, &unseen, at_hand).into_iter().chain(missed_section(policy, transition, at_hand));
    let findings = findings.chain(missed_datacenter(policy, transition, elsewhere, listed));
    Notes { assumptions, findings: findings.map(|finding| finding.info_unless(changes)).collect() }
}

fn misspelled_member(policy: &Policy, unseen: &[&Id], at_hand: &BTreeMap<Id, String>) -> Option<Finding> {
    let outsiders = || at_hand.keys().filter(|real| !policy.databases.contains_key(real));
    let (named, real) =
        unseen.iter().find_map(|named| Some((named, outsiders().find(|real| is_a_slip(named, real))?)))?;
    let message = format!("The policy file puts {named} in this database, and there is none; there is {real}.");
    Some(Finding::new(SETTING_UNUSED, message, "Correct the name."))
}

/// A letter too many or too few, or two swapped. Names such as db-1 and db-2, or db-a and db-b, are meant to differ.
fn is_a_slip(named: &Id, real: &Id) -> bool {
    let [named, real] = [named, real].map(|id| id.to_string().replace(|c: char| c.is_ascii_digit(), ""));
    strsim::osa_distance(&named, &real) == 1 && strsim::hamming(&named, &real) != Ok(1)
}

/// Only where every member is in view can a datacenter that none of them has be told from one that is not at hand.
fn missed_datacenter(policy: &Policy, transition: &Transition, elsewhere: &[&str], listed: usize) -> Option<Finding> {
    if listed != 1 + elsewhere.len() {
        return None;
    }
    let own = &transition.desired.spec.datacenter.name;
    let named = policy.clusters.keys().find_map(|pattern| match pattern {
        Pattern::Datacenter(id, name)
            if id == transition.id() && name != own && !elsewhere.contains(&name.as_str()) =>
        {
            Some(name)
        }
        _ => None,
    })?;
    let message =
        format!("The policy file has settings for {}@{named}, and there is no such datacenter.", transition.id());
    Some(Finding::new(SETTING_UNUSED, message, "Correct the name."))
}

fn missed_section(policy: &Policy, transition: &Transition, at_hand: &BTreeMap<Id, String>) -> Option<Finding> {
    let id =
        Some(transition.id()).filter(|id| transition.manifest.namespace().is_none() && id.namespace == "default")?;
    let other = policy.clusters.keys().find_map(|pattern| match pattern {
        Pattern::Cluster(other) if other.name == id.name && !at_hand.contains_key(other) => Some(other),
        _ => None,
    })?;
    let message = format!("This manifest has no namespace, so the policy file's settings for {other} do not apply.");
    Some(Finding::new(SETTING_UNUSED, message, "Pass --namespace."))
}
