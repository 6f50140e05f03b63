//! The upgrades that ScyllaDB supports. Patches may always be skipped, so these are between minors.

use std::collections::VecDeque;
use std::fmt;

use super::version::Version;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Minor(pub u64, pub u64);

/// In each of these, a release upgrades to the next.
const CHAINS: &[&[(u64, u64)]] = &[
    &[(4, 0), (4, 1), (4, 2), (4, 3), (4, 4), (4, 5), (4, 6), (5, 0), (5, 1), (5, 2), (5, 4), (6, 0), (6, 1), (6, 2)],
    &[(6, 2), (2025, 1), (2025, 2), (2025, 3), (2025, 4), (2026, 1), (2026, 2)],
    &[(4, 3), (2021, 1), (2022, 1), (2022, 2), (2023, 1), (2024, 1), (2024, 2), (2025, 1)],
    &[(5, 0), (2022, 1), (2023, 1)],
    &[(5, 1), (2022, 2)],
    &[(5, 2), (2023, 1)],
    &[(5, 4), (2024, 1), (2025, 1)],
    &[(6, 0), (2024, 2)],
];

impl Minor {
    pub fn of(version: Version) -> Self {
        Self(version.major, version.minor)
    }

    fn known() -> impl Iterator<Item = Self> {
        CHAINS.iter().copied().flatten().map(|&(major, minor)| Self(major, minor))
    }

    /// Whether it came out after this table was written, so that we cannot tell what leads to it.
    pub fn is_too_new(self) -> bool {
        self.0 > 2026
    }

    pub fn upgrades_to(self, to: Self) -> bool {
        match (self, to) {
            (Self(2025, _), Self(2025, 4) | Self(2026, 1)) | (Self(2026, _), Self(2026, _)) => self < to,
            _ => CHAINS.iter().any(|chain| chain.windows(2).any(|step| step == [(self.0, self.1), (to.0, to.1)])),
        }
    }

    /// Whether this is a step back, whichever line either is of.
    pub fn is_after(self, other: Self) -> bool {
        let [this, that] = [self, other].map(|Self(major, minor)| Version::new(major, minor, 0));
        self != other && this.at_least(that) && !self.upgrades_to(other)
    }

    /// The fewest supported steps that lead to `to`, which is the last of them.
    pub fn path_to(self, to: Self) -> Option<Vec<Self>> {
        // Enterprise needs a licence, so it is no stepping stone for those who neither have nor want it.
        let is_enterprise = |minor: Self| Version::new(minor.0, minor.1, 0).is_enterprise();
        let is_usable = |minor: &Self| !is_enterprise(*minor) || is_enterprise(self) || is_enterprise(to);
        let mut unvisited: Vec<_> = Self::known().chain([to]).filter(is_usable).collect();
        unvisited.sort();
        unvisited.dedup();
        let mut paths = VecDeque::from([Vec::new()]);
        while let Some(path) = paths.pop_front() {
            let last = path.last().copied().unwrap_or(self);
            if last == to {
                return Some(path);
            }
            let next = unvisited.extract_if(.., |next| last.upgrades_to(*next));
            paths.extend(next.map(|next| [&path[..], &[next]].concat()));
        }
        None
    }

    /// What must be done beforehand for this release to start.
    pub fn precondition(self) -> Option<&'static str> {
        (self >= Self(2026, 2)).then_some("It does not start unless Raft topology and auth v2 are enabled.")
    }
}

impl fmt::Display for Minor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}
