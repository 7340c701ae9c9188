-- The cases of scripts/benchmark-checks. Their fills and expected values need no Lua for each element.

local N = 1 << 20
local GROUP = 256

local CASES = {
  saxpy = function()
    local z = output("z", Float32, N)
    launch(kernel("../../kernels/saxpy.cl", "saxpy", { defines = { T = Float32 } }),
      { range = N, workgroup = GROUP }, z, 2, input("x", Float32, N, 1), input("y", Float32, N, 3), N)
    expect(z, 5)
  end,
  masked_index = function()
    local out = output("out", UInt32, N)
    launch(kernel("../../kernels/masked_index.cl", "masked_index"), { range = N, workgroup = GROUP }, out, N, 1, 1)
    expect(out, iota())
  end,
  profile_add = function()
    local out = output("out", Int32, N)
    launch(kernel("../../kernels/profile_add.cl", "profile_add"),
      { range = N, workgroup = GROUP }, out, input("in", Int32, N, 1), 7)
    expect(out, 8)
  end,
}

for name, case in pairs(CASES) do
  check { name = name .. "/once", case = case }
  for copy = 1, 50 do
    check { name = name .. "/again/" .. copy, case = case }
  end
end
