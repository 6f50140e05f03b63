fn main() -> std::process::ExitCode {
    kubectl_scylla::run()
}
