//! The change of ScyllaDB's version, if there is one.

use crate::checks::Context;
use crate::k8s::path::Path;
use crate::model::finding::Finding;
use crate::scylladb::version::Version;

pub fn at_version(finding: Finding) -> Finding {
    finding.at(Path::of("spec.version"))
}

pub fn wanted(context: &Context) -> Option<Version> {
    Version::from_tag(&context.desired().spec.version)
}

pub fn changes_version(context: &Context) -> bool {
    context.before().cluster.spec.version != context.desired().spec.version
}

/// Whether the same apply takes that member of the database to the release that is wanted here.
pub fn is_upgraded_alike(context: &Context, datacenter: &str) -> bool {
    let mut members = context.database.activities.iter().filter(|peer| peer.datacenter == datacenter);
    wanted(context).is_some_and(|version| members.any(|peer| peer.is_coming_to(version)))
}
