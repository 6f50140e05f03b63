//! Waiting without fixed sleeps.

use std::time::{Duration, Instant};

/// Generous, since a real operator pauses for 10 s after each write and CI machines are busy.
const PATIENCE: Duration = Duration::from_secs(180);

/// Polls until `find` gives something. Panics after three minutes, naming `what` it waited for.
#[track_caller]
pub fn wait_for<T>(what: &str, mut find: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = find() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "timed out waiting for {what}");
        let pause = start.elapsed() / 10;
        std::thread::sleep(pause.clamp(Duration::from_millis(5), Duration::from_millis(100)));
    }
}

/// Polls until `holds` is true. Panics after three minutes, naming `what` it waited for.
#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    wait_for(what, || holds().then_some(()));
}
