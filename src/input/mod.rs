//! The planner's input: what was given, seen, assumed or unreadable. It is built once, and then only read.

pub mod answers;
pub mod changes;
pub mod databases;
pub mod evidence;
pub mod keyspaces;
pub mod membership;
pub mod nodetool_logs;
mod own_keyspaces;
pub mod plan_input;
pub mod profile;
pub mod schema_dump;
pub mod settings_history;
pub mod surroundings;
pub mod transition;
mod writing;
