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

local function filter(file, name, expected)
  return function()
    local type, size = Image2D(Float32, 4), { 1024, 1024 }
    local soft = output("soft", type, size)
    launch(kernel(file, name), { range = size, workgroup = { 16, 16 } },
      soft, input("photo", type, size, 1), sampler { address = "clamp_to_edge" })
    expect(soft, expected)
  end
end

-- The kernel's mass is a rounding away from the expected one, so that no comparison can pass over equal bytes.
local function structs()
  local Particle = Struct { { "tag", UInt8 }, { "at", Vector(Float32, 3) }, { "n", Int16, 3 }, { "mass", Float32 } }
  local y = output("y", Particle, N)
  local x = input("x", Particle, N, { tag = random(0, 255), at = random(-1, 1), n = iota(), mass = random(1, 2) })
  launch(kernel({ source = [[
    typedef struct { uchar tag; float3 at; short n[3]; float mass; } Particle;
    kernel void reset(global Particle *y, global const Particle *x) {
      Particle p = x[get_global_id(0)];
      p.tag = 1, p.at = 2, p.mass = 3.0000002f;
      y[get_global_id(0)] = p;
    }]] }, "reset"), { range = N, workgroup = GROUP }, y, x)
  expect(y, { tag = 1, at = 2, n = iota(), mass = 3 })
end

local function declare(name, case, copies)
  check { name = name .. "/once", case = case }
  for copy = 1, copies do
    check { name = name .. "/again/" .. copy, case = case }
  end
end

for name, case in pairs(CASES) do declare(name, case, 50) end
declare("halve", filter("images.cl", "halve", 0.5), 10)
declare("blur", filter("../../examples/blur.cl", "blur", 1), 5)
declare("structs", structs, 5)
