//! Measures every figure in docs/speed.md: `cargo bench --bench speed`.

mod apply;
mod inputs;
mod live;
mod measure;
mod offline;

use std::process::ExitCode;

const PLUGIN: &str = env!("CARGO_BIN_EXE_kubectl-scylla");

fn main() -> ExitCode {
    println!("| Figure | Measured | Target | |\n|---|---|---|---|");
    let mut targets = measure::Targets::default();
    offline::run(&mut targets);
    match std::env::var_os("KUBEBUILDER_ASSETS") {
        Some(_) => [live::run, live::run_probe, apply::run].iter().for_each(|run| run(&mut targets)),
        None => eprintln!("SKIPPED the figures that need kubectl or a control plane: KUBEBUILDER_ASSETS is not set"),
    }
    if targets.missed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
