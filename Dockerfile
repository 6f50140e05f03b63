# The plugin alone, linked statically, for the hook Jobs of docs/unattended.md. It has no shell, and writes no file.
FROM docker.io/library/rust:1-alpine AS build
RUN apk add --no-cache musl-dev
WORKDIR /source
COPY . .
RUN cargo build --release --locked --bin kubectl-scylla

FROM scratch
COPY --from=build /source/target/release/kubectl-scylla /source/LICENSE /
# A number, so that the kubelet can tell that it is not root.
USER 65532:65532
ENTRYPOINT ["/kubectl-scylla"]
