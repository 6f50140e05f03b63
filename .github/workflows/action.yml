# Runs the Action on a change that the gate must refuse.
name: Action

on:
  pull_request:

permissions:
  contents: read

jobs:
  refuses:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - id: plan
        uses: ./
        continue-on-error: true
        with:
          filename: testdata/founding/desired.yaml
          current-ref: ""
          fail-on: error
          args: --current testdata/founding/current.yaml
      - name: Check the result
        env:
          STATUS: ${{ steps.plan.outputs.exit-status }}
          MARKDOWN: ${{ steps.plan.outputs.markdown }}
        run: |
          test "$STATUS" = 3
          grep quorum-loss "$MARKDOWN"
