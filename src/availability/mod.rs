//! Pure arithmetic: live replicas, consistency levels, the Raft majority and disruption budgets.

pub mod keyspace;
