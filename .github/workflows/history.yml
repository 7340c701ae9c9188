# Tracks each commit of the default branch. The database and its page are on the branch clgauge-data.
name: History

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: write

# A waiting job may be dropped for a later one, which then tracks its commits too.
concurrency:
  group: history

jobs:
  track:
    if: github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: scripts/setup run && scripts/build clgauge -DBUILD_TESTING=OFF
      - run: PATH=$PWD/build:$PATH scripts/track-branch --format markdown --output "$GITHUB_STEP_SUMMARY"
