//! Plans, put into words and formats.

pub mod annotation;
pub mod console;
pub mod diff;
pub mod escape;
pub mod events;
pub mod github;
pub mod json;
pub mod markdown;
pub mod reference;
pub mod sarif;
pub mod stages;
pub mod status;
pub mod steps;
pub mod table;
pub mod text;
pub mod verdict;
