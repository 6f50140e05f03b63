//! The findings that do more than excuse a plan when they are allowed: they let an apply go past something.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Override {
    DatabaseUnsettled,
    EvidenceMissing,
    PdbBlocked,
    QuorumLoss,
    RaftMajorityLoss,
    UnexpectedTemplate,
}

impl Override {
    pub const ALL: [Self; 6] = [
        Self::DatabaseUnsettled,
        Self::EvidenceMissing,
        Self::PdbBlocked,
        Self::QuorumLoss,
        Self::RaftMajorityLoss,
        Self::UnexpectedTemplate,
    ];

    /// The id of its finding.
    pub const fn id(self) -> &'static str {
        match self {
            Self::DatabaseUnsettled => "database-unsettled",
            Self::EvidenceMissing => "evidence-missing",
            Self::PdbBlocked => "pdb-blocked",
            Self::QuorumLoss => "quorum-loss",
            Self::RaftMajorityLoss => "raft-majority-loss",
            Self::UnexpectedTemplate => "unexpected-template",
        }
    }
}
