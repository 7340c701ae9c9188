-- A first suite. `clgauge run` checks and times it; `clgauge init FILE.cl` writes one for your own kernels.
benchmark {
  name = "starter",
  -- Each value makes a case. 1000 is no multiple of the work-group, so it tests the kernel's mask.
  axes = { { n = { 1000, 2^20 } } },
  case = function(p)
    local scale = kernel("../kernels/starter.cl", "scale")
    local x = input("x", Float32, p.n, random(0, 1))
    local y = output("y", Float32, p.n)
    launch(scale, { range = p.n, workgroup = 64 }, y, 2, x, p.n)
    -- Indices start at 0, as in the kernel.
    expect(y, function(i) return 2 * x[i] end)
    throughput { bytes = 2 * p.n * Float32.size }
  end,
}
