-- A sum in two launches: an axis of types, local memory, a scratch buffer and a tolerance.
local GROUPS, WORKGROUP = 32, 64

benchmark {
  name = "reduction",
  axes = {
    { type = { Int32, Float32 } },
    { n = { 1000, 2^20 } },
  },
  case = function(p)
    local sum = kernel("reduction.cl", "sum", { defines = { T = p.type } })
    local x = input("x", p.type, p.n, random(0, 100))
    local sums = scratch("sums", p.type, GROUPS)
    local total = output("total", p.type, 1)
    local partial = local_memory(WORKGROUP * p.type.size)
    launch(sum, { range = GROUPS * WORKGROUP, workgroup = WORKGROUP }, sums, x, p.n, partial)
    launch(sum, { range = WORKGROUP, workgroup = WORKGROUP }, total, sums, GROUPS, partial)

    -- The work is in a function, so that it is done only when the case is checked.
    expect(total, function()
      local exact = 0
      for i = 0, p.n - 1 do exact = exact + x[i] end
      return exact
    end)
    -- The order of a float sum changes its rounding. Integers must match exactly.
    if p.type.is_float then expect(total, { rel = 1e-5 }) end
    throughput { bytes = p.n * p.type.size }
  end,
}
