//! Work for each of many clusters, spread over the cores.

use rayon::prelude::*;

/// Keeps the order.
pub fn map<T: Send, U: Send>(items: impl IntoIterator<Item = T>, work: impl Fn(T) -> U + Sync + Send) -> Vec<U> {
    let items: Vec<_> = items.into_iter().collect();
    // Starting threads costs as much as a few plans do.
    if items.len() < 16 { items.into_iter().map(work).collect() } else { items.into_par_iter().map(work).collect() }
}
