//! Operator releases, and the one table of how they differ.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Each supported minor with its newest patch, oldest first.
pub const KNOWN: [Release; 11] =
    [v(11, 5), v(12, 2), v(13, 0), v(14, 0), v(15, 1), v(16, 3), v(17, 1), v(18, 1), v(19, 2), v(20, 3), v(21, 1)];
pub const OLDEST: Release = v(11, 0);
pub const NEWEST: Release = KNOWN[KNOWN.len() - 1];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Release {
    pub major: u32,
    pub minor: u32,
    pub patch: u32,
}

/// Release 1.`minor`.`patch`.
pub const fn v(minor: u32, patch: u32) -> Release {
    Release { major: 1, minor, patch }
}

/// Something that some releases do and others do not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Behaviour {
    /// The StatefulSet's immutable selector includes the rack's position.
    SelectsOnRackOrdinal,
    /// Pods get the ScyllaCluster's labels and annotations.
    InheritsMetadata,
    /// Pods carry a hash of the ConfigMap that holds the Alternator settings.
    ManagesConfig,
    /// A sleep of `minTerminationGracePeriodSeconds` is part of the pod.
    SleepsBeforeStop,
    /// An unusable ScyllaDB version ends every reconcile before it starts, without a condition that says so.
    ChecksVersionFirst,
    /// Repairs and backups share one space of names.
    SharesTaskNames,
    /// The sidecar reads `scyllaArgs`, `cpuset` and `developerMode` from the ScyllaCluster when it starts.
    ReadsSpecAtStart,
    /// The ScyllaCluster is translated into a ScyllaDBDatacenter, which never loses a label or annotation.
    UsesDatacenter,
    /// The PodDisruptionBudget leaves out the pods of Jobs.
    BudgetExcludesJobs,
    /// Cleanup pods carry the labels that the client Service and the PodDisruptionBudget select.
    LabelsCleanupPods,
    /// ScyllaDB Manager's bookkeeping is kept off pods.
    FiltersManagerKeys,
    /// Pods are labelled with their type.
    LabelsPodType,
    /// The client Service selects on the pod type.
    ServiceSelectsPodType,
    /// The first IP family is part of the pod, and `scyllaArgs` is checked against it.
    KnowsIpFamily,
    /// The webhook wants a version, and task names that are DNS subdomains.
    ValidatesNames,
    /// A missing rack is created without waiting for the racks listed after it.
    CreatesRacksEagerly,
    /// The ScyllaOperatorConfig has a status, with the images in effect.
    PublishesConfig,
}

impl Release {
    pub fn does(self, behaviour: Behaviour) -> bool {
        use Behaviour::*;
        match behaviour {
            SelectsOnRackOrdinal => self < v(11, 1),
            InheritsMetadata | ManagesConfig | SleepsBeforeStop => self >= v(12, 0),
            SharesTaskNames => self < v(13, 0),
            ChecksVersionFirst => self < v(14, 0),
            ReadsSpecAtStart => self < v(15, 0),
            UsesDatacenter | BudgetExcludesJobs | LabelsCleanupPods => self >= v(15, 0),
            FiltersManagerKeys => self >= v(18, 0),
            LabelsPodType => self >= v(19, 1),
            KnowsIpFamily => self >= v(20, 0),
            ServiceSelectsPodType | ValidatesNames => self >= v(21, 0),
            CreatesRacksEagerly => self < v(21, 1),
            PublishesConfig => self >= v(14, 0),
        }
    }

    /// Whether this is a minor that came out after our table was written. It is planned as the newest known.
    pub fn is_newer_than_known(self) -> bool {
        (self.major, self.minor) > (NEWEST.major, NEWEST.minor)
    }

    /// `1.21` for `1.21.1`.
    pub fn minor_name(self) -> String {
        format!("{}.{}", self.major, self.minor)
    }

    /// The release that an image's tag names.
    pub fn of_image(image: &str) -> Option<Result<Self, ReleaseError>> {
        let without_digest = image.split('@').next()?;
        let (_, tag) = without_digest.rsplit('/').next()?.split_once(':')?;
        Some(tag.parse()).filter(|parsed| !matches!(parsed, Err(ReleaseError::Malformed(_))))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReleaseError {
    #[error("`{0}` is not an operator version; write it as 1.21, 1.21.1 or v1.21.1")]
    Malformed(String),
    #[error("scylla-operator {0} is not supported; the oldest that is, is {OLDEST}")]
    TooOld(String),
}

impl FromStr for Release {
    type Err = ReleaseError;

    fn from_str(text: &str) -> Result<Self, ReleaseError> {
        let core = text.strip_prefix('v').unwrap_or(text).split(['-', '+']).next().unwrap_or_default();
        let numbers: Option<Vec<u32>> = core.split('.').map(|part| part.parse().ok()).collect();
        let release = match numbers.as_deref() {
            Some(&[major, minor, patch]) => Self { major, minor, patch },
            Some(&[major, minor]) => {
                let newest_patch = KNOWN.into_iter().find(|known| (known.major, known.minor) == (major, minor));
                newest_patch.unwrap_or(Self { major, minor, patch: 0 })
            }
            _ => return Err(ReleaseError::Malformed(text.to_owned())),
        };
        if release < OLDEST { Err(ReleaseError::TooOld(text.to_owned())) } else { Ok(release) }
    }
}

impl TryFrom<String> for Release {
    type Error = ReleaseError;

    fn try_from(text: String) -> Result<Self, ReleaseError> {
        text.parse()
    }
}

impl From<Release> for String {
    fn from(release: Release) -> Self {
        release.to_string()
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.major, self.minor, self.patch)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_minor_means_its_newest_patch() {
        assert_eq!("1.11".parse(), Ok(v(11, 5)));
        assert_eq!("v1.11.0".parse(), Ok(v(11, 0)));
        assert_eq!("1.10".parse::<Release>(), Err(ReleaseError::TooOld("1.10".into())));
        assert_eq!("latest".parse::<Release>(), Err(ReleaseError::Malformed("latest".into())));
    }

    #[test]
    fn reads_the_tag_of_an_image() {
        assert_eq!(Release::of_image("registry:5000/scylla-operator:1.19@sha256:ab"), Some(Ok(v(19, 2))));
        assert_eq!(Release::of_image("registry:5000/scylla-operator"), None);
        assert_eq!(Release::of_image("scylla-operator:latest"), None);
    }
}
