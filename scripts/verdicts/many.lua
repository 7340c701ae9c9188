-- 500 saxpy rows, from 64 to 2^20 elements.

local sizes = {}
for i = 0, 249 do
  sizes[#sizes + 1] = math.floor(64 * 2 ^ (14 * i / 249))
end

benchmark {
  name = "many",
  axes = { { type = { Float32, Float64 } }, { n = sizes } },
  case = function(p)
    local k = kernel("../kernels/saxpy.cl", "saxpy", { defines = { T = p.type, WORKGROUP = 256 } })
    local x = input("x", p.type, p.n, random(0, 1))
    local y = input("y", p.type, p.n, random(0, 1))
    local z = output("z", p.type, p.n)
    launch(k, { range = p.n, workgroup = 256 }, z, 2, x, y, p.n)
    expect(z, function(i) return 2 * x[i] + y[i] end)
  end,
}
