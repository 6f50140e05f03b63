//! Plans, put into words and formats.

pub mod annotation;
pub mod changes;
pub mod console;
pub mod diff;
pub mod escape;
pub mod events;
pub mod findings;
pub mod fleet;
pub mod github;
pub mod json;
pub mod markdown;
pub mod reference;
pub mod rollout;
pub mod sarif;
pub mod stages;
pub mod status;
pub mod steps;
pub mod table;
pub mod text;
pub mod verdict;
