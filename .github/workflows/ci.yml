name: CI

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  registries:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - run: rustup default 1.95.0
      - run: cargo xtask --format github check
      - run: cargo xtask --format github verify-source
      # The base's lock is the one that counts, so a change cannot pass by editing or deleting its own.
      - name: Released entries are permanent
        env:
          BASE: ${{ github.event.pull_request.base.sha || github.event.before }}
        if: ${{ !github.event.created }}
        run: |
          git fetch origin "$BASE"
          cargo xtask diff --against "$BASE" >> "$GITHUB_STEP_SUMMARY"
          cargo xtask --format github check --against "$BASE"

  everything:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - run: rustup default 1.95.0
      - run: .ci/run
