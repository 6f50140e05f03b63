//! The loop of a controller: reconcile a namespace whenever something in it changes.

use std::collections::HashMap;
use std::sync::{Arc, Condvar, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::api::Result;
use crate::mirror::Mirror;

const THREADS: usize = 4;
const RETRY: Duration = Duration::from_millis(200);

/// The namespaces that are due, and when. None is given to two threads at once.
#[derive(Default)]
pub struct Queue {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    due: HashMap<String, Instant>,
    busy: Vec<String>,
    closed: bool,
}

impl Queue {
    pub fn add(&self, namespace: &str, after: Duration) {
        let at = Instant::now() + after;
        self.update(|state| {
            let due = state.due.entry(namespace.into()).or_insert(at);
            *due = at.min(*due);
        });
    }

    fn update(&self, change: impl FnOnce(&mut State)) {
        let mut state = self.state.lock().unwrap();
        if !state.closed {
            change(&mut state);
            self.changed.notify_all();
        }
    }

    fn take(&self) -> Option<String> {
        let mut state = self.state.lock().unwrap();
        while !state.closed {
            let idle = state.due.iter().filter(|(namespace, _)| !state.busy.contains(namespace));
            let Some((namespace, at)) = idle.min_by_key(|(_, at)| **at) else {
                state = self.changed.wait(state).unwrap();
                continue;
            };
            let (namespace, wait) = (namespace.clone(), *at - Instant::now());
            if wait.is_zero() {
                state.due.remove(&namespace);
                state.busy.push(namespace.clone());
                return Some(namespace);
            }
            state = self.changed.wait_timeout(state, wait).unwrap().0;
        }
        None
    }
}

/// Threads that work off a queue until dropped.
pub struct Workers {
    queue: Arc<Queue>,
    threads: Vec<JoinHandle<()>>,
}

impl Workers {
    pub fn start(
        mirror: &Arc<Mirror>,
        queue: Arc<Queue>,
        kinds: &'static [&str],
        reconcile: impl Fn(&Mirror, &str) -> Result<()> + Clone + Send + 'static,
    ) -> Self {
        let woken = queue.clone();
        mirror.listen(move |change| {
            if kinds.contains(&change.kind) {
                woken.add(change.namespace, Duration::ZERO);
            }
        });
        for namespace in kinds.iter().flat_map(|kind| mirror.namespaces_with(kind)) {
            queue.add(&namespace, Duration::ZERO);
        }
        let spawn = |_| {
            let (mirror, queue, reconcile) = (mirror.clone(), queue.clone(), reconcile.clone());
            thread::spawn(move || {
                while let Some(namespace) = queue.take() {
                    if reconcile(&mirror, &namespace).is_err() {
                        queue.add(&namespace, RETRY);
                    }
                    queue.update(|state| state.busy.retain(|busy| *busy != namespace));
                }
            })
        };
        let threads = (0..THREADS).map(spawn).collect();
        Self { queue, threads }
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.queue.update(|state| state.closed = true);
        for thread in self.threads.drain(..) {
            let _ = thread.join();
        }
    }
}

/// One actor for each namespace, made on first use, so that tests don't share switches.
pub struct PerNamespace<T> {
    make: Box<dyn Fn(&str) -> T + Send + Sync>,
    made: Mutex<HashMap<String, Arc<T>>>,
}

impl<T> PerNamespace<T> {
    pub fn new(make: impl Fn(&str) -> T + Send + Sync + 'static) -> Arc<Self> {
        Arc::new(Self { make: Box::new(make), made: Mutex::default() })
    }

    pub fn get(&self, namespace: &str) -> Arc<T> {
        let mut made = self.made.lock().unwrap();
        made.entry(namespace.into()).or_insert_with(|| Arc::new((self.make)(namespace))).clone()
    }
}
