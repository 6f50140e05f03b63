//! Pure arithmetic: live replicas, consistency levels, the Raft majority and disruption budgets.

pub mod budget;
pub mod database;
pub mod keyspace;
pub mod replicas;
pub mod selector;
#[cfg(test)]
mod tests;
