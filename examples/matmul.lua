-- A tiled matrix product: a 2D range, a define that is tuned by an axis, and GFLOP/s.
benchmark {
  name = "matmul",
  axes = {
    { tile = { 8, 16 } },
    { n = { 30, 128 } }, -- 30 is no multiple of a tile, so it tests the edges
  },
  case = function(p)
    local n = p.n
    local matmul = kernel("matmul.cl", "matmul", { defines = { TILE = p.tile } })
    local a = input("a", Float32, n * n, random(0, 1))
    local b = input("b", Float32, n * n, random(0, 1))
    local c = output("c", Float32, n * n)
    launch(matmul, { range = { n, n }, workgroup = { p.tile, p.tile } }, c, a, b, n)

    expect(c, function(i)
      local row, column, sum = i // n, i % n, 0
      for k = 0, n - 1 do sum = sum + a[row * n + k] * b[k * n + column] end
      return sum
    end)
    throughput { flops = 2 * n^3 }
  end,
}
