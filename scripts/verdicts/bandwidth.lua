-- saxpy on far more elements than any cache holds.

local n = 1 << 26

benchmark {
  name = "bandwidth",
  case = function()
    local k = kernel("../kernels/saxpy.cl", "saxpy", { defines = { T = Float32 } })
    local x = input("x", Float32, n, random(0, 1))
    local y = input("y", Float32, n, random(0, 1))
    local z = output("z", Float32, n)
    launch(k, { range = n }, z, 2, x, y, n)
    expect(z, function(i) return 2 * x[i] + y[i] end)
    throughput { bytes = 3 * n * Float32.size }
  end,
}
