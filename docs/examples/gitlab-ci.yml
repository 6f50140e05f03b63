# Plans every merge request that touches deploy/.
# Set the CI/CD variable KUBECTL_SCYLLA_REPOSITORY to the git address of the plugin, and KUBECTL_SCYLLA_TAG to a release.
#
# It covers plain manifests, HelmReleases and Applications. For a Helm command or another renderer, set SCYLLA_INPUT to
#   -- helm upgrade db ./deploy/chart -f deploy/values.yaml
#   --via helm --render 'helmfile -f deploy template'
# Add to `changes` every other folder that the input leads to, such as those of charts, values and bases.
# A chart needs `helm` in the image, and a kustomization or a Flux patch `kubectl`.
scylla-plan:
  variables:
    SCYLLA_INPUT: -R -f deploy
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
    - eval "set -- $SCYLLA_INPUT"
    - .tools/bin/kubectl-scylla plan --current-ref "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --report markdown=plan.md "$@"
  artifacts:
    when: always
    expose_as: ScyllaDB plan
    paths: [plan.md]
