//! Racks whose partition keeps changes from their pods.

use super::needs::nothing_more;
use super::{Check, Context};
use crate::engine::route::Outcome;
use crate::input::surroundings::ApplyRunner;
use crate::k8s::kind::Kind;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::operator::names::journal_name;
use crate::util::words;

pub const RACK_HELD: FindingKind = FindingKind {
    id: "rack-held",
    severity: Severity::Warning,
    meaning: "A StatefulSet has a partition above 0, which keeps every later change from reaching pods. It is an error when this change is such a one.",
    advice: "End the hold with `apply --safe NAME`, or `apply --safe --resume NAME` for a paused apply.",
};

pub const CHECK: Check = Check { defines: &[RACK_HELD], needs: nothing_more, run: &[holds] };

fn holds(context: &Context) -> Vec<Finding> {
    let before = context.before();
    let held: Vec<_> = before.racks.iter().filter(|rack| rack.is_restrained() && !before.report.upgrading).collect();
    if held.is_empty() {
        return Vec::new();
    }
    let id = &before.cluster.id;
    let by =
        held.iter().find_map(|rack| rack.holder.as_ref()).map(|holder| format!(" by {holder}")).unwrap_or_default();
    let racks = words::list(held.iter().map(|rack| format!("{} (partition {})", rack.name, rack.partition)));
    let is_unfinished = context.existing(Kind::ConfigMap, &journal_name(id)).is_some();
    let resume = || format!("go on with `{}`, or end it with --abort", context.input.command("apply --safe --resume"));
    let remedy = match context.surroundings.runners.get(id) {
        Some(ApplyRunner::Alive(runner)) => format!("{runner} is running an apply. Let it end, and plan again."),
        Some(ApplyRunner::Nobody { is_an_abort: true }) => {
            format!("An abort is unfinished: finish it with `{}`.", context.input.command("apply --safe --abort"))
        }
        Some(ApplyRunner::Nobody { is_an_abort: false }) => format!("An apply is unfinished: {}.", resume()),
        None if is_unfinished => {
            format!("An apply is unfinished. If it is still running, let it end; if not, {}.", resume())
        }
        None => {
            format!("Step through what is pending, and end the hold, with `{}`.", context.input.command("apply --safe"))
        }
    };
    let is_stuck = context.route.outcome == Outcome::Stuck;
    let (severity, consequence) = match context.is_direct() {
        true if is_stuck => (Severity::Error, "No direct write reaches its pods meanwhile."),
        true => (Severity::Warning, "No later change will reach its pods."),
        false if context.input.work().stands_alone() => (Severity::Info, "It stays so."),
        false => (Severity::Info, "The safe route ends the hold."),
    };
    vec![Finding::new(RACK_HELD, format!("Rack {racks} is held{by}. {consequence}"), remedy).with_severity(severity)]
}
