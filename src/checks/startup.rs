//! What a node is told as it starts, by its flags and its rack's ConfigMap together.
//!
//! Nothing of a ConfigMap's contents goes into a finding.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use super::resizes::{racks_in_use, resizes};
use super::{Context, arguments, resources};
use crate::availability::keyspace::{Distribution, Factor};
use crate::finding::{Finding, FindingId, Severity};
use crate::object::Cluster;
use crate::object::path::Path;
use crate::object::spec::Rack;
use crate::operator::release::Release;
use crate::operator::template::Template;
use crate::scylladb::args::Parsed;
use crate::scylladb::config::{self, Settings};
use crate::scylladb::version::Version;
use crate::snapshot::inventory::Kind;
use crate::words;

struct Startup<'a> {
    cluster: &'a Cluster,
    rack: &'a Rack,
    flags: Parsed,
    config_map: Option<&'a Value>,
    settings: Value,
}

impl<'a> Startup<'a> {
    fn new(cluster: &'a Cluster, rack: &'a Rack, release: Release, config_map: Option<&'a Value>) -> Self {
        let settings = match config_map.map(config::settings) {
            Some(Settings::Read(settings)) => settings,
            _ => Value::Null,
        };
        Self { cluster, rack, flags: arguments::in_force(&cluster.spec, release), config_map, settings }
    }

    /// A rack as it has run so far, or for a new one the first.
    fn former(context: &'a Context, rack: &Rack) -> Option<Self> {
        let cluster = &context.before().cluster;
        let rack = populated(cluster).find(|old| old.name == rack.name).or(populated(cluster).next())?;
        Some(Self::new(cluster, rack, context.former_release(), context.existing(Kind::ConfigMap, rack.config_map())))
    }

    fn coming(context: &'a Context, rack: &'a Rack) -> Self {
        let name = rack.config_map();
        let config_map = context.written(Kind::ConfigMap, name).or(context.existing(Kind::ConfigMap, name));
        Self::new(context.desired(), rack, context.release(), config_map)
    }

    fn option(&self, flag: &str) -> Option<String> {
        let of_file = || match &self.settings[flag.replace('-', "_")] {
            Value::Null => None,
            Value::String(text) => Some(text.clone()),
            other => Some(other.to_string()),
        };
        self.flags.value(flag).map(str::to_owned).or_else(of_file)
    }

    fn has_at_least(&self, first: Version) -> bool {
        Version::from_tag(&self.cluster.spec.version).is_some_and(|version| version.at_least(first))
    }

    /// What a node stores at its first start. None stands for what the operator gives it.
    fn identity(&self) -> [(&'static str, Option<String>); 4] {
        let place = |flag, own: &str| {
            let named = self.flags.value(flag).filter(|_| self.has_at_least(Version::new(2025, 4, 0)));
            named.filter(|named| *named != own).map(str::to_owned)
        };
        let suffix = self.config_map.and_then(config::datacenter_suffix).map(str::to_owned);
        [
            ("cluster name", self.option("cluster-name").filter(|name| *name != self.cluster.id.name)),
            ("snitch", self.option("endpoint-snitch").filter(|name| !name.ends_with("GossipingPropertyFileSnitch"))),
            ("datacenter", place("dc", &self.cluster.spec.datacenter.name).or(suffix)),
            ("rack", place("rack", &self.rack.name)),
        ]
    }

    fn wants_valid_racks(&self) -> bool {
        let is_on = matches!(self.option("rf-rack-valid-keyspaces").as_deref(), Some("true" | "1"));
        is_on && self.has_at_least(Version::new(2025, 1, 0))
    }
}

fn populated(cluster: &Cluster) -> impl Iterator<Item = &Rack> {
    cluster.racks().iter().filter(|rack| rack.size() > 0)
}

pub fn identity(context: &Context) -> Vec<Finding> {
    let mut racks_by_change = BTreeMap::<_, Vec<_>>::new();
    for rack in populated(context.desired()) {
        let (Some(old), new) = (Startup::former(context, rack), Startup::coming(context, rack)) else { continue };
        let is_comparable = |part: &str| part != "rack" || old.rack.name == rack.name;
        let mut parts = old.identity().into_iter().zip(new.identity());
        if let Some(((part, _), _)) = parts.find(|(old, new)| old != new && is_comparable(old.0)) {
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
        Finding::new(FindingId::NodeIdentity, message, FindingId::NodeIdentity.advice())
            .with_severity(severity)
            .at(path)
    };
    racks_by_change.into_iter().map(finding).collect()
}

/// With this option, a keyspace that uses tablets must have one replica, or one in each rack.
pub fn rack_validity(context: &Context) -> Vec<Finding> {
    let (before, desired) = (&context.before().cluster, context.desired());
    let Some(rack) = populated(desired).find(|rack| Startup::coming(context, rack).wants_valid_racks()) else {
        return Vec::new();
    };
    let mut racks = populated(desired).count();
    let Some(former) = Startup::former(context, rack) else { return Vec::new() };
    let mut when = "";
    if racks == populated(before).count() {
        // While one rack takes the place of another, there is one more or one less.
        let mut on_the_way = resizes(context).map(|resize| (racks_in_use(&resize.before), racks_in_use(&resize.after)));
        match on_the_way.find(|&(from, to)| from == racks && to != racks) {
            Some((_, passing)) => (racks, when) = (passing, " on the way"),
            None if former.wants_valid_racks() => return Vec::new(),
            None => {}
        }
    }
    let finding = context.database.demands.iter().filter_map(|demand| {
        let Factor::Count(replicas @ 2..) = demand.replication.factor_in(&desired.spec.datacenter.name) else { return None };
        let (severity, keyspaces) = match demand.distribution {
            _ if replicas as usize == racks => return None,
            Distribution::Tablets => (Severity::Error, demand.subject().unwrap_or("a keyspace".into())),
            _ if resources::may_have_tablets(context, demand) => (Severity::Warning, "any keyspace with tablets".into()),
            _ => return None,
        };
        let message = format!(
            "RF-rack validity is enforced, and {keyspaces} would have {replicas} replicas in {}{when}. Nodes refuse to start then, and from ScyllaDB 2026.1 the change of racks is refused.",
            words::count(racks, "rack")
        );
        Some(Finding::new(FindingId::RfRackInvalid, message, FindingId::RfRackInvalid.advice()).with_severity(severity))
    });
    finding.max_by_key(|finding| finding.severity).into_iter().collect()
}

/// A pod waits for ever for a ConfigMap that it mounts.
pub fn missing_mounts(context: &Context) -> Vec<Finding> {
    let started = super::started_racks(&context.route.steps);
    let racks = context.desired().racks().iter().zip(&context.subject.coming);
    let finding = |(rack, template): (&Rack, &Arc<Template>)| {
        let is_missing = |name: &&str| {
            context.lacks_config_map(name) && !(context.is_direct() && context.written(Kind::ConfigMap, name).is_some())
        };
        let name = template.mounted_config_maps().find(is_missing)?;
        let message =
            format!("Rack {} mounts ConfigMap {name}, which does not exist, so a new pod never starts.", rack.name);
        let finding =
            Finding::new(FindingId::ConfigNotApplied, message, "Create it first, or mark the volume as optional.");
        let finding = finding.with_severity(Severity::Error).at(Path::rack(&rack.name).key("volumes"));
        Some(finding.info_unless(started.contains(rack.name.as_str())))
    };
    racks.filter_map(finding).collect()
}
