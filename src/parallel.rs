//! Work for each of many clusters, spread over the cores.

use rayon::prelude::*;

/// Keeps the order.
pub fn map<T: Send, U: Send>(items: impl IntoIterator<Item = T>, work: impl Fn(T) -> U + Sync + Send) -> Vec<U> {
    let items: Vec<_> = items.into_iter().collect();
    // Starting threads costs as much as a few plans do.
    if items.len() < 16 { items.into_iter().map(work).collect() } else { items.into_par_iter().map(work).collect() }
}

/// Runs the second on a thread of its own.
pub fn both<A, B: Send>(first: impl FnOnce() -> A, second: impl FnOnce() -> B + Send) -> (A, B) {
    std::thread::scope(|scope| {
        let second = scope.spawn(second);
        (first(), second.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
