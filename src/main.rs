/// Planning makes many small, short-lived values, and the system's allocator took over a third of the time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    kubectl_scylla::run()
}
