-- clgauge's own start-up: from the command line to the first kernel and the answer, for one small case.
-- It builds the project, so it lies apart from the suites that run by default:
--   clgauge compare --suite bench/self

command {
  name = "clgauge",
  build = "BUILD_DIR=build-self scripts/build clgauge -DBUILD_TESTING=OFF",
  run = { "build-self/clgauge", "check", "--suite", "bench/saxpy.lua", "--filter", "saxpy/default/Float32/64" },
}
