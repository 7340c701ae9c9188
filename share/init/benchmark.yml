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
      # Put the place of your copy of clgauge here.
      - uses: OWNER/clgauge@REF
