//! Operator releases, and the one table of how they differ.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::spec::Spec;
use crate::scylladb::version::Version;

/// Each supported minor with its newest patch, oldest first.
#[rustfmt::skip]
pub const KNOWN: [Release; 12] = [
    v(11, 5), v(12, 2), v(13, 0), v(14, 0), v(15, 1), v(16, 3), v(17, 1), v(18, 1), v(19, 2), v(20, 3), v(21, 1), v(22, 0),
];
pub const OLDEST: Release = v(11, 0);
/// The newest that is released, and so the one to assume.
pub const NEWEST: Release = v(21, 1);
/// It is known from before its release.
pub const NEWEST_KNOWN: Release = KNOWN[KNOWN.len() - 1];

/// How long a pod may take to stop before it is killed. No release lets that be set.
pub const STOP_SECONDS: i32 = 900;
/// How long the startup probe waits for ScyllaDB before the container is killed.
pub const START_SECONDS: i32 = 400;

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
    /// The pod has two small containers besides ScyllaDB and the agent.
    RunsIgnition,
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
    /// The ScyllaCluster reports the generation of its ScyllaDBDatacenter, and so lags for good after an edit that skips that.
    CopiesGeneration,
    /// The ScyllaOperatorConfig has a status, with the images in effect.
    PublishesConfig,
    /// A flag in `scyllaArgs` replaces the one that the operator sets, and not the other way round.
    LetsArgumentsWin,
    /// A flag with no value is passed on as it is, and not as `--flag=`.
    PassesBareFlags,
    /// The operator can crash when a rack is removed from ahead of another.
    CrashesOnRackShift,
    /// The controller for ScyllaDB Manager is part of the operator, and no Deployment of its own.
    EmbedsManagerController,
    /// The operator exits at its start if any ScyllaCluster has a task name that is no DNS subdomain.
    ChecksTaskNamesAtStart,
    /// The upgrade hooks reach a node only through a Service of type ClusterIP.
    HooksNeedClusterIp,
    /// See [`super::parallel`].
    OperatesInParallel,
    /// See [`super::node_exporter`].
    RunsNodeExporter,
}

impl Release {
    pub fn does(self, behaviour: Behaviour) -> bool {
        use Behaviour::*;
        match behaviour {
            SelectsOnRackOrdinal | HooksNeedClusterIp => self < v(11, 1),
            OperatesInParallel | RunsNodeExporter => self >= v(22, 0),
            InheritsMetadata | ManagesConfig | SleepsBeforeStop => self >= v(12, 0),
            SharesTaskNames => self < v(13, 0),
            ChecksVersionFirst => self < v(14, 0),
            ReadsSpecAtStart => self < v(15, 0),
            UsesDatacenter | BudgetExcludesJobs | LabelsCleanupPods | CrashesOnRackShift => self >= v(15, 0),
            FiltersManagerKeys | EmbedsManagerController => self >= v(18, 0),
            LabelsPodType => self >= v(19, 1),
            KnowsIpFamily => self >= v(20, 0),
            ServiceSelectsPodType | ValidatesNames | ChecksTaskNamesAtStart => self >= v(21, 0),
            CreatesRacksEagerly => self < v(21, 1),
            PublishesConfig | RunsIgnition => self >= v(14, 0),
            CopiesGeneration => (v(15, 0)..v(19, 2)).contains(&self) || self == v(20, 0),
            PassesBareFlags => self >= v(16, 3) && self != v(17, 0),
            LetsArgumentsWin => self.does(PassesBareFlags) && self < v(20, 0),
        }
    }

    /// The ScyllaDB releases in this one's support matrix, as ranges of minors. None for one that has published none.
    fn support_matrix(self) -> Option<&'static [[(u64, u64); 2]]> {
        const ONWARDS: (u64, u64) = (u64::MAX, 0);
        Some(match self.minor {
            _ if self.is_newer_than_known() => return None,
            22.. => return None,
            ..=12 => &[[(5, 0), (6, 2)], [(2021, 1), ONWARDS]],
            13 => &[[(5, 4), (6, 2)], [(2023, 1), ONWARDS]],
            14 => &[[(5, 4), (6, 1)], [(2023, 1), (2024, 1)]],
            15 => &[[(6, 0), (6, 2)], [(2023, 1), (2024, 2)]],
            16 | 17 => &[[(6, 0), (6, 2)], [(2023, 1), (2025, 1)]],
            18 => &[[(2024, 1), (2025, 1)]],
            19 => &[[(2024, 1), (2024, 1)], [(2025, 1), (2025, 3)]],
            20 => &[[(2024, 1), (2024, 1)], [(2025, 1), (2025, 1)], [(2025, 3), (2025, 4)]],
            21 => &[[(2025, 1), (2025, 1)], [(2025, 3), (2026, 1)]],
        })
    }

    pub fn supports(self, scylladb: Version) -> bool {
        let minor = (scylladb.major, scylladb.minor);
        self.support_matrix().is_none_or(|ranges| ranges.iter().any(|[from, to]| (from..=to).contains(&&minor)))
    }

    /// The support matrix in words, as `2025.1` and `2025.3 to 2026.1`.
    pub fn supported(self) -> impl Iterator<Item = String> {
        self.support_matrix().unwrap_or_default().iter().map(|&[(major, minor), to]| match to {
            (u64::MAX, _) => format!("{major}.{minor} or later"),
            _ if to == (major, minor) => format!("{major}.{minor}"),
            _ => format!("{major}.{minor} to {}.{}", to.0, to.1),
        })
    }

    /// Whether the sidecar passes this flag to ScyllaDB by itself.
    pub fn sets_flag(self, flag: &str, spec: &Spec) -> bool {
        match flag {
            "seeds" | "smp" | "overprovisioned" | "developer-mode" => true,
            "broadcast-address" | "broadcast-rpc-address" | "prometheus-address" => true,
            "listen-address" => !(self.does(Behaviour::KnowsIpFamily) && spec.network.ip_family() == "IPv6"),
            "cpuset" => spec.cpuset || !self.does(Behaviour::ReadsSpecAtStart),
            "alternator-port" | "alternator-write-isolation" => {
                !self.does(Behaviour::ManagesConfig) && spec.alternator.as_ref().is_some_and(|on| on.port > 0)
            }
            _ => false,
        }
    }

    /// Whether the sidecar drops this flag from `scyllaArgs`.
    pub fn ignores_flag(self, flag: &str, spec: &Spec) -> bool {
        // The developer mode is appended to the user's flags, so it wins on every release.
        self.sets_flag(flag, spec) && (flag == "developer-mode" || !self.does(Behaviour::LetsArgumentsWin))
    }

    /// Whether this is a minor that came out after our table was written. It is planned as the newest known.
    pub fn is_newer_than_known(self) -> bool {
        (self.major, self.minor) > (NEWEST_KNOWN.major, NEWEST_KNOWN.minor)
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
