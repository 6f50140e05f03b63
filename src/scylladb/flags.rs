//! What the ScyllaDB image does with a flag that reaches its entrypoint.

use super::version::Version;

pub const BLOCKED_REACTOR: &str = "blocked-reactor-notify-ms";
pub const DEFAULT_LOG_LEVEL: &str = "default-log-level";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Certainty {
    /// Read from the image's scripts at that release.
    Known,
    /// The release is an Enterprise one, or later than those that were read.
    Likely,
    /// The tag names no release.
    Possible,
}

/// Whether the image passes this flag by itself as well, which makes ScyllaDB exit.
pub fn is_duplicated(flag: &str, version: Option<Version>) -> Option<Certainty> {
    let is_always = matches!(flag, "log-to-syslog" | "log-to-stdout" | "network-stack");
    let fixed_in = first_to_accept(flag);
    match version {
        _ if !is_always && fixed_in.is_none() => None,
        None => Some(if is_always { Certainty::Known } else { Certainty::Possible }),
        Some(version) if fixed_in.is_some_and(|first| version.at_least(first)) => None,
        // Its base got the fix in a patch, and their patch numbers are unrelated.
        Some(Version { major: 2024, minor: 2, .. }) if flag == DEFAULT_LOG_LEVEL => Some(Certainty::Possible),
        Some(Version { major: 2025, minor: 1, patch: 15.. }) if flag == BLOCKED_REACTOR => Some(Certainty::Likely),
        Some(version) if version.is_enterprise() => Some(Certainty::Likely),
        Some(_) => Some(Certainty::Known),
    }
}

/// The first release whose image leaves a flag to the user that earlier ones passed themselves.
pub fn first_to_accept(flag: &str) -> Option<Version> {
    match flag {
        BLOCKED_REACTOR => Some(Version::new(2025, 4, 5)),
        DEFAULT_LOG_LEVEL => Some(Version::new(6, 0, 4)),
        _ => None,
    }
}

/// What a flag does to a setting that the operator depends on, to follow the flag in a sentence.
pub fn interference(flag: &str, value: Option<&str>) -> Option<&'static str> {
    Some(match (flag, value) {
        ("rpc-address", Some("0.0.0.0" | "::"))
        | ("api-address", Some("127.0.0.1" | "localhost" | "0.0.0.0" | "::"))
        | ("api-port", Some("10000"))
        | ("endpoint-snitch", Some("GossipingPropertyFileSnitch")) => return None,
        ("cluster-name", _) => "replaces the cluster name that the operator sets",
        ("endpoint-snitch", _) => "replaces the snitch through which the operator assigns datacenter and rack",
        ("rpc-address", _) => "replaces the address that the operator has every node listen on for clients",
        ("seed-provider-parameters", _) => "may replace the seeds that the operator picks",
        ("api-address" | "api-port", _) => "may cut off the sidecar and the probes, which use localhost:10000",
        ("dc" | "rack", _) => {
            "overwrites the datacenter or rack that the operator assigns, from ScyllaDB 2025.4; earlier images may exit on it"
        }
        ("replace-node-first-boot" | "replace-address-first-boot", _) => "may make every new node attempt a replace",
        _ => return None,
    })
}

/// The flags of Seastar and of the image's entrypoint, in any release. scylla.yaml has no key for them.
pub fn without_a_key() -> impl Iterator<Item = &'static str> {
    const FLAGS: &str = "abort-on-seastar-bad-alloc abort-on-too-long-task-queue aio-fsync allow-cpus-in-remote-numa-nodes \
        async-workers-cpuset blocked-reactor-notify-ms blocked-reactor-report-format-oneline \
        blocked-reactor-reports-per-minute collectd collectd-address collectd-hostname collectd-poll-period cpuset \
        csum-offload dc default-log-level developer-mode dhcp disable-version-check dpdk-pmd dpdk-port-index \
        dump-memory-diagnostics-on-alloc-failure-kind enable-glibc-exception-scaling-workaround event-index \
        force-aio-syscalls gw-ipv4-addr heapprof host-ipv4-addr hugepages hw-fc hw-queue-weight idle-poll-time-us \
        io-completion-notify-ms io-flow-rate-threshold io-latency-goal-ms io-properties io-properties-file io-setup \
        kernel-page-cache linux-aio-nowait lock-memory log-to-stdout log-to-syslog log-with-color logger-log-level \
        logger-ostream-type logger-stdout-timestamps lro max-io-requests max-networking-io-control-blocks \
        max-task-backlog mbind memory metrics-hostname net-config net-config-file netmask-ipv4-addr network-stack \
        no-handle-interrupt num-io-groups num-io-queues options-file overprovisioned poll-aio poll-mode rack \
        reactor-backend relaxed-dma reserve-io-control-blocks reserve-memory seed-provider-class-name \
        seed-provider-parameters seeds smp tap-device task-quota-ms thread-affinity tso udpv4-queue-size ufo \
        unsafe-bypass-fsync virtio-ring-size";
    FLAGS.split_whitespace()
}

/// The key under which scylla.yaml takes the same setting.
pub fn yaml_key(flag: &str) -> Option<String> {
    without_a_key().all(|known| known != flag).then(|| flag.replace('-', "_"))
}

/// Whether a flag is known to be no switch, so that ScyllaDB exits if it comes bare.
pub fn needs_a_value(flag: &str) -> bool {
    ["memory", "reserve-memory", "smp", "authenticator", "authorizer", "experimental-features", "logger-log-level"]
        .contains(&flag)
        || first_to_accept(flag).is_some()
}
