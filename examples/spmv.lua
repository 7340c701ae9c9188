-- A sparse product: buffers that must agree with each other, made from a Lua list.
benchmark {
  name = "spmv",
  axes = { { n = { 1000, 50000 } } },
  case = function(p)
    -- Rows have 0 to 16 entries. math.random is seeded by the case's name, so both sides get one matrix.
    local offsets = { 0 }
    for row = 1, p.n do offsets[row + 1] = offsets[row] + math.random(0, 16) end
    local entries = offsets[#offsets]

    local starts = input("starts", UInt32, p.n + 1, offsets)
    local columns = input("columns", UInt32, entries, random(0, p.n - 1))
    local values = input("values", Float32, entries, random(0, 1))
    local x = input("x", Float32, p.n, random(0, 1))
    local y = output("y", Float32, p.n)
    launch(kernel("spmv.cl", "spmv"), { range = p.n, workgroup = 64 }, y, starts, columns, values, x, p.n)

    -- A list starts at 1, but a buffer at 0, as in the kernel.
    expect(y, function(row)
      local sum = 0
      for k = starts[row], starts[row + 1] - 1 do sum = sum + values[k] * x[columns[k]] end
      return sum
    end)
    throughput { flops = 2 * entries }
  end,
}
