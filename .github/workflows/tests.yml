name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: tests-${{ github.ref }}
  cancel-in-progress: true

jobs:
  tests:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Install actionlint
        run: |
          "$CONDA/bin/conda" create --yes --prefix "$RUNNER_TEMP/lint" --override-channels --channel conda-forge actionlint
          sudo ln -s "$RUNNER_TEMP/lint/bin/actionlint" /usr/local/bin/
      - run: PATH=$PATH:$CONDA/bin .ci/run
