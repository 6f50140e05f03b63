//! Times whole processes, and prints figures beside their targets.

use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

#[derive(Clone, Copy)]
pub struct Cost {
    pub wall_ms: f64,
    pub cpu_ms: f64,
    pub peak_mb: f64,
}

/// The median cost of each command, which must exit with the status beside it.
///
/// They take turns, so that a busy moment weighs on all of them. A first round warms the caches and is not counted.
pub fn side_by_side<const N: usize>(rounds: usize, mut commands: [(Command, i32); N]) -> [Cost; N] {
    let rounds: Vec<_> =
        (0..=rounds).map(|_| commands.each_mut().map(|(command, status)| once(command, *status))).collect();
    std::array::from_fn(|index| {
        let median = |figure: fn(&Cost) -> f64| {
            let mut figures: Vec<_> = rounds[1..].iter().map(|round| figure(&round[index])).collect();
            figures.sort_by(f64::total_cmp);
            figures[figures.len() / 2]
        };
        Cost {
            wall_ms: median(|cost| cost.wall_ms),
            cpu_ms: median(|cost| cost.cpu_ms),
            peak_mb: median(|cost| cost.peak_mb),
        }
    })
}

fn once(command: &mut Command, status: i32) -> Cost {
    let start = Instant::now();
    let used = command.stdin(Stdio::null()).stdout(Stdio::null()).spawn().and_then(|child| child.wait4()).unwrap();
    let wall_ms = start.elapsed().as_secs_f64() * 1e3;
    assert_eq!(used.status.code(), Some(status), "{command:?}");
    let cpu_ms = (used.rusage.utime + used.rusage.stime).as_secs_f64() * 1e3;
    Cost { wall_ms, cpu_ms, peak_mb: used.rusage.maxrss as f64 / 1e6 }
}

#[derive(Default)]
pub struct Targets {
    pub missed: usize,
}

impl Targets {
    pub fn at_most(&mut self, name: &str, measured: f64, target: f64, shown: String) {
        self.missed += usize::from(measured > target);
        println!("| {name} | {shown} | {target:.2} | {} |", if measured > target { "MISSED" } else { "met" });
    }

    pub fn time(&mut self, name: &str, cost: Cost, target_ms: f64) {
        let shown = format!("{:.1} (CPU {:.1})", cost.wall_ms, cost.cpu_ms);
        self.at_most(&format!("{name}, ms"), cost.wall_ms, target_ms, shown);
    }

    pub fn ratio(&mut self, name: &str, [ours, other]: [Cost; 2], target: f64) {
        let ratio = ours.wall_ms / other.wall_ms;
        self.at_most(name, ratio, target, format!("{ratio:.2} ({:.1} ms / {:.1} ms)", ours.wall_ms, other.wall_ms));
    }
}
