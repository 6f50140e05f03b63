# Plans every merge request that touches deploy/.
# Set the CI/CD variable KUBECTL_SCYLLA_REPOSITORY to the git address of the plugin, and KUBECTL_SCYLLA_TAG to a release.
scylla-plan:
  image: rust:1
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      changes: ["deploy/**/*", ".kubectl-scylla.yaml", "**/*.cql"]
  cache:
    key: kubectl-scylla-$KUBECTL_SCYLLA_TAG
    paths: [.tools]
    when: always
  script:
    - test -x .tools/bin/kubectl-scylla || cargo install --locked --root .tools --git "$KUBECTL_SCYLLA_REPOSITORY" --tag "$KUBECTL_SCYLLA_TAG" kubectl-scylla
    - git fetch --depth=1 origin "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
    - .tools/bin/kubectl-scylla plan -R -f deploy --current-ref "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --report markdown=plan.md
  artifacts:
    when: always
    expose_as: ScyllaDB plan
    paths: [plan.md]
