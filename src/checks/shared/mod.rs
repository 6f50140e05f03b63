//! What several checks have in common.

pub mod alterations;
pub mod joining;
pub mod launch;
pub mod refusal;
pub mod resizes;
pub mod restart_causes;
pub mod startup;
pub mod tablets;
pub mod version;
