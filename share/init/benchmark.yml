name: Benchmark
on: pull_request
permissions:
  contents: read
  pull-requests: write
concurrency:
  group: benchmark-${{ github.event.pull_request.number }}
  cancel-in-progress: true
jobs:
  benchmark:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      # Replace this with the repository and tag of your copy of clgauge.
      - uses: OWNER/clgauge@REF
