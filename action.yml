name: kubectl scylla plan
description: Say what a change to a ScyllaCluster will do, and fail if it is unsafe
branding:
  icon: database
  color: blue

inputs:
  filename:
    description: Files or folders with the manifests, one on each line. Folders are read recursively.
  kustomize:
    description: Folders with a kustomization, one on each line.
  helm:
    description: In place of those, a Helm command such as `helm upgrade db ./chart -f values.yaml`. It is only rendered.
  render:
    description: A shell script that prints manifests. It is run in both revisions.
  chart:
    description: Charts for the HelmReleases and Applications in the input, one on each line, as for `--chart`.
  current-ref:
    description: The git revision to compare with. If it is empty, the live cluster is used.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before || 'origin/HEAD' }}
  fail-on:
    description: error, warning, irreversible, restart, change or never. The default is the policy file's, or else error.
  args:
    description: More arguments for `kubectl scylla plan`, split at white space.

outputs:
  exit-status:
    description: 0 if the gate is passed, 3 if it refuses, 1 if there is no plan.
    value: ${{ steps.plan.outputs.exit-status }}
  markdown:
    description: The path of the plan as Markdown, for a comment.
    value: ${{ steps.plan.outputs.markdown }}
  json:
    description: The path of the plan as JSON.
    value: ${{ steps.plan.outputs.json }}
  sarif:
    description: The path of the plan as SARIF.
    value: ${{ steps.plan.outputs.sarif }}

runs:
  using: composite
  steps:
    - id: source
      name: Look for the plugin on the PATH
      shell: bash
      run: |
        command -v kubectl-scylla && exit
        cd "$GITHUB_ACTION_PATH"
        hash=$(find Cargo.toml Cargo.lock src -type f | LC_ALL=C sort | xargs cat | git hash-object --stdin)
        echo "hash=$hash" >>"$GITHUB_OUTPUT"
        echo "$RUNNER_TEMP/kubectl-scylla/bin" >>"$GITHUB_PATH"
    - id: cache
      if: steps.source.outputs.hash != ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/kubectl-scylla
        key: kubectl-scylla-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - name: Build the plugin
      if: steps.source.outputs.hash != '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/kubectl-scylla"
    # Saved here and not when the job ends, since a job that the gate fails saves nothing.
    - if: steps.source.outputs.hash != '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/kubectl-scylla
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - id: plan
      name: Plan
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action"'
      env:
        INPUT_FILENAME: ${{ inputs.filename }}
        INPUT_KUSTOMIZE: ${{ inputs.kustomize }}
        INPUT_HELM: ${{ inputs.helm }}
        INPUT_RENDER: ${{ inputs.render }}
        INPUT_CHART: ${{ inputs.chart }}
        INPUT_CURRENT_REF: ${{ inputs.current-ref }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_ARGS: ${{ inputs.args }}
