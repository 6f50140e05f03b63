//! Work for many clusters or a large one, spread over the cores.

use rayon::prelude::*;

/// Keeps the order.
pub fn map<T: Send, U: Send>(items: impl IntoIterator<Item = T>, work: impl Fn(T) -> U + Sync + Send) -> Vec<U> {
    let items: Vec<_> = items.into_iter().collect();
    // Starting threads costs as much as a few plans do.
    if items.len() < 16 { items.into_iter().map(work).collect() } else { items.into_par_iter().map(work).collect() }
}

/// Two pieces of work, at once if they are long enough to be worth a thread.
pub fn both<A: Send, B: Send>(
    are_long: bool,
    one: impl FnOnce() -> A + Send,
    other: impl FnOnce() -> B + Send,
) -> (A, B) {
    if are_long { rayon::join(one, other) } else { (one(), other()) }
}
