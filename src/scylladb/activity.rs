//! What another datacenter is doing, beyond which of its nodes are down.

use super::version::Version;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PeerActivity {
    pub datacenter: String,
    /// A step that goes on there, or may begin at any moment, as in `the restart of c-eu-a-2`.
    pub under_way: Option<String>,
    pub version: Option<Version>,
    /// The version that the same apply takes it to.
    pub coming_version: Option<Version>,
}

impl PeerActivity {
    /// Its version, if that is of another major or minor release than `own`.
    pub fn version_other_than(&self, own: Version) -> Option<Version> {
        self.version.filter(|&version| !is_same_release(version, own))
    }

    pub fn is_coming_to(&self, own: Version) -> bool {
        self.coming_version.is_some_and(|coming| is_same_release(coming, own))
    }
}

fn is_same_release(one: Version, other: Version) -> bool {
    (one.major, one.minor) == (other.major, other.minor)
}
