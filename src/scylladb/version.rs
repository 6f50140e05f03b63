//! ScyllaDB release numbers, and what follows from them.

use std::fmt;

/// Ordered by number, which puts Enterprise 2021 after open source 6.2.
/// To ask whether a release has a feature, use [`Version::at_least`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    pub major: u64,
    pub minor: u64,
    pub patch: u64,
}

impl Version {
    pub const fn new(major: u64, minor: u64, patch: u64) -> Self {
        Self { major, minor, patch }
    }

    /// From an image tag. A missing patch is 0; a digest or pre-release suffix is dropped.
    pub fn from_tag(tag: &str) -> Option<Self> {
        let tag = tag.trim();
        let tag = tag.strip_prefix('v').unwrap_or(tag);
        let release = tag.split(['@', '-', '+', '~']).next()?;
        let numbers: Vec<_> = release.split('.').collect();
        let (major, minor, patch) = match numbers[..] {
            [major, minor] => (major, minor, "0"),
            [major, minor, candidate] if candidate.starts_with("rc") => (major, minor, "0"),
            [major, minor, patch] => (major, minor, patch),
            _ => return None,
        };
        Some(Self::new(major.parse().ok()?, minor.parse().ok()?, patch.parse().ok()?))
    }

    /// Whether this is of the separate Enterprise line, which ended with 2024.2.
    pub fn is_enterprise(self) -> bool {
        (2017..=2024).contains(&self.major)
    }

    /// The open source release that an Enterprise release is based on; otherwise itself.
    /// Their patch numbers are unrelated, so the patch becomes 0.
    pub fn open_source_equivalent(self) -> Self {
        let (major, minor) = match (self.major, self.minor) {
            _ if !self.is_enterprise() => return self,
            (2024, 2..) => (6, 0),
            (2024, _) => (5, 4),
            (2023, _) => (5, 2),
            (2022, 2..) => (5, 1),
            (2022, _) => (5, 0),
            (2021, _) => (4, 3),
            _ => (4, 0),
        };
        Self::new(major, minor, 0)
    }

    /// Whether this release has what `first` introduced, whichever line either is of.
    pub fn at_least(self, first: Self) -> bool {
        if self.is_enterprise() && first.is_enterprise() {
            return self >= first;
        }
        self.open_source_equivalent() >= first.open_source_equivalent()
    }

    pub fn has_tablets(self) -> bool {
        self.at_least(Self::new(6, 0, 0))
    }

    /// Whether tokens and roles are kept in Raft for certain. In 6.0 that took a step by hand after the upgrade.
    pub fn has_raft_topology(self) -> bool {
        self.at_least(Self::new(6, 1, 0))
    }

    /// How many of a cluster's nodes vote in Raft group 0; `None` before Raft.
    pub fn raft_voters(self, nodes: u32) -> Option<u32> {
        let limited = nodes.min(5);
        if self.at_least(Self::new(2025, 4, 0)) && limited.is_multiple_of(2) {
            Some(limited.saturating_sub(1))
        } else if self.at_least(Self::new(2025, 2, 0)) {
            Some(limited)
        } else {
            self.at_least(Self::new(5, 2, 0)).then_some(nodes)
        }
    }

    /// The most voters that one of datacenters of these sizes gets, so that the majority outlives it. None for no limit.
    pub fn raft_voters_per_datacenter(self, sizes: &[u32]) -> Option<u32> {
        let beside_the_largest = sizes.iter().copied().fold(0, u32::saturating_add) - sizes.iter().max()?;
        (self.at_least(Self::new(2025, 2, 0)) && sizes.len() > 2).then(|| beside_the_largest.saturating_sub(1).min(2))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.major, self.minor, self.patch)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn version(tag: &str) -> Version {
        Version::from_tag(tag).unwrap()
    }

    #[test]
    fn reads_image_tags() {
        for (tag, expected) in [
            ("6.2", "6.2.0"),
            ("v6.2.0", "6.2.0"),
            ("6.2.2@sha256:00ff", "6.2.2"),
            ("2025.1.0-rc1", "2025.1.0"),
            ("2025.1.3~dev", "2025.1.3"),
            ("4.6.rc1", "4.6.0"),
        ] {
            assert_eq!(version(tag).to_string(), expected);
        }
        for tag in ["", "latest", "6", "6.x", "6.2.", "6.2.1.4", "@sha256:00ff"] {
            assert_eq!(Version::from_tag(tag), None, "{tag}");
        }
    }

    #[test]
    fn enterprise_releases_have_the_features_of_their_base() {
        assert!(version("2024.2.5").at_least(version("6.0")));
        assert!(!version("2024.1.9").at_least(version("6.0")));
        assert!(!version("2024.2.5").at_least(version("2025.1")));
        assert!(version("2024.1.9").at_least(version("2024.1.3")));
        assert!(!version("2024.1.2").at_least(version("2024.1.3")));
        assert!(version("2025.1").at_least(version("6.2.3")));
    }

    #[test]
    fn counts_raft_voters() {
        let voters = |tag| (0..=7).map(|n| version(tag).raft_voters(n)).collect::<Option<Vec<_>>>();
        assert_eq!(voters("5.1.9"), None);
        assert_eq!(voters("2022.2"), None);
        assert_eq!(voters("2023.1").unwrap(), [0, 1, 2, 3, 4, 5, 6, 7]);
        assert_eq!(voters("2025.1").unwrap(), [0, 1, 2, 3, 4, 5, 6, 7]);
        assert_eq!(voters("2025.3").unwrap(), [0, 1, 2, 3, 4, 5, 5, 5]);
        assert_eq!(voters("2026.1").unwrap(), [0, 1, 1, 3, 3, 5, 5, 5]);
    }
}
