//! The reconcile engine. It is pure: a snapshot and a goal go in, and the next step comes out.
//!
//! `plan` runs it to the end against a simulated cluster. `apply` asks it for one step at a time.

pub mod adoption;
pub mod decision;
pub mod gate;
pub mod nodes;
pub mod orphans;
pub mod requests;
pub mod rest;
pub mod route;
pub mod safe;
pub mod simulation;
pub mod stages;
pub mod state;
#[cfg(test)]
mod tests;
