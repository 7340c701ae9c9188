-- The kernels that are mutated. Each has its suite, the one case of it that is run, and the file that is changed, up to
-- the text `stop`. The case has the size `n`, the type at the position `type`, and else the first value of each axis.
return {
  { name = "matmul", suite = "examples/matmul.lua", source = "examples/matmul.cl", n = 30 },
  { name = "reduction", suite = "examples/reduction.lua", source = "examples/reduction.cl", type = 2, n = 5000 },
  { name = "sort", suite = "examples/sort.lua", source = "examples/sort.cl", n = 256 },
  { name = "spmv", suite = "examples/spmv.lua", source = "examples/spmv.cl", n = 1000 },
  { name = "stencil", suite = "examples/stencil.lua", source = "examples/stencil.cl", is_partly_written = true },
  { name = "saxpy/default", suite = "bench/saxpy.lua", source = "kernels/saxpy.cl", n = 4096 },
  { name = "profile_add/default", suite = "bench/profile_add.lua", source = "kernels/profile_add.cl", n = 4096 },
  { name = "masked_index/default", suite = "bench/masked_index.lua", source = "kernels/masked_index.cl", n = 4096,
    stop = "// Right only where" },
  { name = "nonzero/from sums", suite = "bench/nonzero.lua", source = "kernels/nonzero.cl", n = 4000,
    stop = "// Faulty" },
  { name = "scan", suite = "bench/scan.lua", source = "kernels/sweep_serial.h", n = 50003 },
}
