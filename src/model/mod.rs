//! The things that every later layer talks about: a cluster's state, findings, assumptions and settings.

pub mod assumption;
pub mod finding;
pub mod member;
pub mod node_work;
pub mod nodes;
pub mod orphans;
pub mod outset;
pub mod overrides;
pub mod particulars;
pub mod settings;
pub mod state;
pub mod target;
pub mod volumes;
