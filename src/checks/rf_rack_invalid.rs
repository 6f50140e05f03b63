//! A number of racks that ScyllaDB's RF-rack validity forbids.

use super::needs::nothing_more;
use super::shared::resizes::{racks_in_use, resizes};
use super::shared::startup::{coming, data_racks, former};
use super::shared::tablets;
use super::{Check, Context};
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::operator::startup::populated;
use crate::scylladb::keyspace::{Distribution, Factor};
use crate::util::words;

pub const RF_RACK_INVALID: FindingKind = FindingKind {
    id: "rf-rack-invalid",
    severity: Severity::Error,
    meaning: "With `rf_rack_valid_keyspaces`, a keyspace that uses tablets must have one replica or one in each rack, or nodes refuse to start. It is a warning where it is not known whether any uses tablets.",
    advice: "Keep as many racks as the keyspace has replicas. Pass --schema to tell which keyspaces use tablets.",
};

pub const CHECK: Check = Check { defines: &[RF_RACK_INVALID], needs: nothing_more, run: &[rack_validity] };

/// With this option, a keyspace that uses tablets must have one replica, or one in each rack.
fn rack_validity(context: &Context) -> Vec<Finding> {
    let before = &context.before().cluster;
    let desired = context.desired();
    let Some(rack) = data_racks(context).find(|rack| coming(context, rack).wants_valid_racks()) else {
        return Vec::new();
    };
    let mut racks = data_racks(context).count();
    let Some(former) = former(context, rack) else { return Vec::new() };
    let mut when = "";
    if racks == populated(before).filter(|rack| !context.input.arbiter_racks().contains(&rack.name)).count() {
        // While one rack takes the place of another, there is one more or one less.
        let mut on_the_way = resizes(context).map(|resize| (racks_in_use(&resize.before), racks_in_use(&resize.after)));
        match on_the_way.find(|&(from, to)| from == racks && to != racks) {
            Some((_, interim)) => (racks, when) = (interim, " on the way"),
            None if former.wants_valid_racks() => return Vec::new(),
            None => {}
        }
    }
    let finding = context.database.requirements.iter().filter_map(|requirement| {
        let Factor::Count(replicas @ 2..) = requirement.replication.factor_in(&desired.spec.datacenter.name) else { return None };
        let (severity, keyspaces) = match requirement.distribution {
            _ if replicas as usize == racks => return None,
            Distribution::Tablets => (Severity::Error, requirement.named_keyspaces().unwrap_or("a keyspace".into())),
            _ if tablets::may_have_tablets(context, requirement) => (Severity::Warning, "any keyspace with tablets".into()),
            _ => return None,
        };
        let message = format!(
            "RF-rack validity is enforced, and {keyspaces} would have {replicas} replicas in {}{when}. Nodes refuse to start then, and from ScyllaDB 2026.1 the change of racks is refused.",
            words::count(racks, "rack")
        );
        Some(Finding::new(RF_RACK_INVALID, message, RF_RACK_INVALID.advice).with_severity(severity))
    });
    finding.max_by_key(|finding| finding.severity).into_iter().collect()
}
