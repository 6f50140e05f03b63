//! The clients of one command: that of its own context, and those of the other datacenters of a database.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::ClientError;
use super::api::Api;
use super::connection::Connection;

pub struct Contexts<'a> {
    pub connection: &'a Connection,
    pub own: Api,
    others: RefCell<BTreeMap<String, Api>>,
}

impl<'a> Contexts<'a> {
    /// Makes no request. Fails for a `--peer-context` that the kubeconfig lacks.
    pub async fn open(connection: &'a Connection) -> Result<Self, ClientError> {
        let contexts = Self { connection, own: connection.open().await?, others: RefCell::default() };
        for name in contexts.peers() {
            contexts.api(name).await?;
        }
        Ok(contexts)
    }

    /// Those of `--peer-context`. It may name our own too, so that the same flags serve from every side.
    pub fn peers(&self) -> impl Iterator<Item = &str> {
        let given = &self.connection.peer_context;
        let is_new = |(index, name): &(usize, &String)| **name != self.own.context && !given[..*index].contains(name);
        given.iter().enumerate().filter(is_new).map(|(_, name)| name.as_str())
    }

    pub async fn api(&self, context: &str) -> Result<Api, ClientError> {
        if context == self.own.context {
            return Ok(self.own.clone());
        }
        if let Some(api) = self.others.borrow().get(context) {
            return Ok(api.clone());
        }
        let api = self.connection.at(context).open().await?;
        self.others.borrow_mut().insert(context.to_owned(), api.clone());
        Ok(api)
    }
}
