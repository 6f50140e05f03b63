//! Nodes that would start under another name than the one they have stored.

use std::collections::BTreeMap;

use super::needs::nothing_more;
use super::shared::startup::{coming, former, running, with_doubt};
use super::{Check, Context};
use crate::k8s::path::Path;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::operator::startup::{Startup, populated};
use crate::scylladb::version::Version;
use crate::util::words;

pub const NODE_IDENTITY: FindingKind = FindingKind {
    id: "node-identity",
    severity: Severity::Error,
    meaning: "A flag or a ConfigMap gives nodes another cluster name, datacenter, rack, snitch or `join_ring` than they were first started with. ScyllaDB stores those, and refuses to start with others.",
    advice: "Keep the value that the nodes were first started with, even if it overrides the operator's.",
};

pub const CHECK: Check = Check { defines: &[NODE_IDENTITY], needs: nothing_more, run: &[identity] };

fn identity(context: &Context) -> Vec<Finding> {
    let mut racks_by_change = BTreeMap::<_, Vec<_>>::new();
    for rack in populated(context.desired()) {
        let oldest = running(context, rack).into_iter().next().or_else(|| former(context, rack));
        let (Some(old), new) = (oldest, coming(context, rack)) else { continue };
        if let Some(part) = changed_part(&old, &new) {
            let is_seen =
                |side: &Startup| side.config_map.is_some() || context.lacks_config_map(side.rack.config_map());
            racks_by_change.entry((part, is_seen(&old) == is_seen(&new))).or_default().push(&rack.name);
        }
    }
    let finding = |((part, is_certain), racks): ((&str, bool), Vec<&String>)| {
        let (severity, verb) = if is_certain { (Severity::Error, "get") } else { (Severity::Warning, "may get") };
        let message = format!(
            "The nodes of rack {} {verb} another {part} than the cluster has run with, through scyllaArgs or their ConfigMap. ScyllaDB then refuses to start or to join.",
            words::list(&racks)
        );
        let is_in_the_flags = context.before().cluster.spec.scylla_args != context.desired().spec.scylla_args;
        let path = if is_in_the_flags { Path::of("spec.scyllaArgs") } else { Path::rack(racks[0]).key("scyllaConfig") };
        let finding = Finding::new(NODE_IDENTITY, message, NODE_IDENTITY.advice).with_severity(severity).at(path);
        if context.input.running(racks[0]).is_empty() { finding } else { with_doubt(finding) }
    };
    racks_by_change.into_iter().map(finding).collect()
}

/// For a new rack, `old` is another rack.
fn changed_part(old: &Startup, new: &Startup) -> Option<&'static str> {
    let (was, is) = (old.names(), new.names());
    let is_same_rack = old.rack.name == new.rack.name;
    let parts = [
        ("cluster name", was.cluster != is.cluster),
        ("snitch", was.snitch != is.snitch),
        ("datacenter", was.datacenter != is.datacenter),
        ("rack", is_same_rack && was.rack != is.rack),
        ("join_ring", is_same_rack && changes_role(old, new)),
    ];
    parts.into_iter().find_map(|(part, differs)| differs.then_some(part))
}

/// An upgrade does that too, if it is to the first release that heeds the option.
fn changes_role(old: &Startup, new: &Startup) -> bool {
    let has_release = |side: &Startup| Version::from_tag(&side.cluster.spec.version).is_some();
    if has_release(old) && has_release(new) {
        old.is_arbiter() != new.is_arbiter()
    } else {
        old.declines_tokens() != new.declines_tokens()
    }
}
