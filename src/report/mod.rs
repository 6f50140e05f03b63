//! Plans, put into words and formats.

pub mod diff;
pub mod json;
pub mod steps;
pub mod table;
pub mod text;
pub mod verdict;
