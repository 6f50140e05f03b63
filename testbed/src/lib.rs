//! A real Kubernetes control plane on loopback. It shares no code with the plugin.
