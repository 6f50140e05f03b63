//! Whether keyspaces use tablets, where nothing says.

use crate::checks::Context;
use crate::scylladb::database::QuorumRequirement;
use crate::scylladb::keyspace::{Distribution, Replication};
use crate::scylladb::version::Version;

/// Whether nothing at hand rules out that these keyspaces use tablets.
pub fn may_have_tablets(context: &Context, requirement: &QuorumRequirement) -> bool {
    requirement.distribution == Distribution::Unknown
        && !matches!(requirement.replication, Replication::Simple(_))
        && context.before().running_version().is_none_or(Version::has_tablets)
}
