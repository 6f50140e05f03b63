# Everything that a change must pass. A release calls it too.
name: CI

on:
  push:
    # Not tags, for which the release runs it.
    branches: ["**"]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    env:
      RUSTUP_TOOLCHAIN: stable
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --no-self-update --component rustfmt,clippy
      # scripts/test installs the control plane with it.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          micromamba-binary-path: ${{ runner.temp }}/micromamba/micromamba
      - run: echo "$RUNNER_TEMP/micromamba" >>"$GITHUB_PATH"
      - run: .ci/run
      - run: scripts/test --long

  image:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: docker build --tag kubectl-scylla .
      - run: docker run --rm --read-only --cap-drop=ALL --network=none kubectl-scylla hook --help
