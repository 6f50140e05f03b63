//! A local copy of the cluster, kept current by one watch for each kind.

use std::collections::{BTreeMap, HashMap};
use std::pin::pin;
use std::sync::{Arc, Condvar, Mutex, Weak};
use std::time::Duration;

use futures::StreamExt;
use kube::core::WatchEvent;
use serde_json::Value;
use tokio::task::JoinSet;

use crate::api::{self, RUNTIME, Result};
use crate::json::Json;
use crate::{Api, wait_until};

/// One write to one object. A creation has no `before`, and a deletion no `after`.
pub struct Change<'a> {
    pub kind: &'static str,
    pub namespace: &'a str,
    pub revision: u64,
    pub before: Option<&'a Value>,
    pub after: Option<&'a Value>,
}

type Listener = Box<dyn Fn(&Change) + Send>;
type ByName = BTreeMap<String, Arc<Value>>;

#[derive(Default)]
struct State {
    objects: HashMap<&'static str, HashMap<String, ByName>>,
    /// How far each kind's watch has come.
    revisions: HashMap<&'static str, u64>,
    listeners: Vec<Listener>,
}

pub struct Mirror {
    pub api: Api,
    state: Mutex<State>,
    advanced: Condvar,
    watches: Mutex<JoinSet<()>>,
}

impl Mirror {
    pub fn new(api: &Api) -> Arc<Self> {
        Arc::new(Self {
            api: api.clone(),
            state: Mutex::default(),
            advanced: Condvar::new(),
            watches: Mutex::default(),
        })
    }

    pub fn follow(self: &Arc<Self>, kinds: &[&'static str]) {
        for &kind in kinds {
            if self.state.lock().unwrap().revisions.contains_key(kind) {
                continue;
            }
            let list = self.api.list(kind, "").unwrap();
            self.state.lock().unwrap().replace(kind, &list);
            let watch = keep_watching(Arc::downgrade(self), self.api.client.clone(), kind);
            self.watches.lock().unwrap().spawn_on(watch, &RUNTIME);
        }
    }

    /// `listener` runs with the mirror locked, so it must not call back.
    pub fn listen(&self, listener: impl Fn(&Change) + Send + 'static) {
        self.state.lock().unwrap().listeners.push(Box::new(listener));
    }

    pub fn get(&self, kind: &str, namespace: &str, name: &str) -> Option<Arc<Value>> {
        self.state.lock().unwrap().objects.get(kind)?.get(namespace)?.get(name).cloned()
    }

    pub fn list(&self, kind: &str, namespace: &str) -> Vec<Arc<Value>> {
        let state = self.state.lock().unwrap();
        let objects = state.objects.get(kind).and_then(|all| all.get(namespace));
        objects.into_iter().flat_map(ByName::values).cloned().collect()
    }

    pub fn namespaces_with(&self, kind: &str) -> Vec<String> {
        let state = self.state.lock().unwrap();
        state.objects.get(kind).into_iter().flat_map(HashMap::keys).cloned().collect()
    }

    /// Waits until the mirror shows a write, so that its author never acts on what came before.
    pub fn observe(&self, written: Value) -> Value {
        let (kind, revision) = (written["kind"].text(), written.revision());
        let behind = |state: &mut State| state.revisions.get(kind).is_some_and(|&at| at < revision);
        let state = self.state.lock().unwrap();
        drop(self.advanced.wait_timeout_while(state, Duration::from_secs(5), behind));
        written
    }

    /// Merge-patches `object`, or a subresource such as `"/status"`, unless it changed meanwhile.
    pub fn patch(&self, object: &Value, subresource: &str, mut patch: Value) -> Result<Value> {
        patch["metadata"]["resourceVersion"] = object["metadata"]["resourceVersion"].clone();
        let name = format!("{}{subresource}", object.name());
        let written = self.api.patch(object["kind"].text(), object.namespace(), &name, &patch)?;
        Ok(self.observe(written))
    }

    /// Waits until the mirror has all that has happened to a kind in a namespace, and returns the
    /// revision that is now.
    pub fn catch_up(&self, kind: &str, namespace: &str) -> u64 {
        let list = self.api.list(kind, namespace).unwrap();
        let live = list["items"].items();
        let newest = live.iter().map(Json::revision).max().unwrap_or_default();
        let is_deleted =
            |known: &Arc<Value>| known.revision() <= list.revision() && !live.iter().any(|o| o.uid() == known.uid());
        wait_until("the watcher to catch up", || {
            let has_writes = self.state.lock().unwrap().revisions[kind] >= newest;
            has_writes && !self.list(kind, namespace).iter().any(is_deleted)
        });
        list.revision()
    }

    fn update(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.state.lock().unwrap());
        self.advanced.notify_all();
    }
}

impl State {
    fn record(&mut self, kind: &'static str, object: Value, revision: u64, exists: bool) {
        let object = Arc::new(object);
        let namespace = object.namespace();
        let objects = self.objects.entry(kind).or_default().entry(namespace.into()).or_default();
        let before =
            if exists { objects.insert(object.name().into(), object.clone()) } else { objects.remove(object.name()) };
        let (before, after) = (before.as_deref(), exists.then_some(&*object));
        let change = Change { kind, namespace, revision, before, after };
        self.listeners.iter().for_each(|listener| listener(&change));
        self.revisions.insert(kind, revision);
    }

    /// Starts over from a list. Pod names come back, so what went is told by uid.
    fn replace(&mut self, kind: &'static str, list: &Value) {
        let live = list["items"].items();
        let known = self.objects.entry(kind).or_default().values().flat_map(ByName::values);
        let gone: Vec<_> = known.filter(|old| !live.iter().any(|o| o.uid() == old.uid())).cloned().collect();
        for object in gone {
            self.record(kind, Value::clone(&object), list.revision(), false);
        }
        for mut object in live.iter().cloned() {
            object["kind"] = kind.into();
            object["apiVersion"] = api::api_version(kind).into();
            self.record(kind, object, list.revision(), true);
        }
        self.revisions.insert(kind, list.revision());
    }
}

async fn keep_watching(mirror: Weak<Mirror>, client: kube::Client, kind: &'static str) {
    loop {
        let expired = watch(&mirror, &client, kind).await.is_err_and(|error| error.code == 410);
        if expired
            && let Ok(list) = client.request(get(api::path(kind, "", ""))).await
            && let Some(mirror) = mirror.upgrade()
        {
            mirror.update(|state| state.replace(kind, &list));
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
}

async fn watch(mirror: &Weak<Mirror>, client: &kube::Client, kind: &'static str) -> Result<()> {
    let Some(from) = mirror.upgrade().map(|m| m.state.lock().unwrap().revisions[kind]) else {
        return Ok(());
    };
    let path = format!("{}?watch=true&resourceVersion={from}", api::path(kind, "", ""));
    let mut events = pin!(client.request_events::<Value>(get(path)).await?);
    while let Some(event) = events.next().await {
        let (object, exists) = match event? {
            WatchEvent::Added(object) | WatchEvent::Modified(object) => (object, true),
            WatchEvent::Deleted(object) => (object, false),
            WatchEvent::Bookmark(_) => continue,
            WatchEvent::Error(status) => return Err(kube::Error::Api(status).into()),
        };
        let revision = object.revision();
        if let Some(mirror) = mirror.upgrade() {
            mirror.update(|state| state.record(kind, object, revision, exists));
        }
    }
    Ok(())
}

fn get(path: String) -> http::Request<Vec<u8>> {
    http::Request::get(path).body(Vec::new()).expect("a valid request")
}
