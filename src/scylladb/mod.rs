//! What we believe about ScyllaDB itself, and the text formats that it prints.

pub mod activity;
pub mod arbiters;
pub mod args;
pub mod config;
pub mod cql;
pub mod database;
pub mod datacenters;
pub mod flags;
pub mod gossip;
pub mod keyspace;
pub mod memory;
pub mod nodetool;
pub mod options;
pub mod ownership;
pub mod replicas;
#[cfg(test)]
mod replicas_tests;
pub mod rest;
pub mod ring;
pub mod tasks;
pub mod upgrade;
pub mod version;
