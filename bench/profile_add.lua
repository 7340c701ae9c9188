-- An unmasked kernel, which is right only if the launch and the buffers agree.

local common = require "lib.common"

local C = 7

local function add_kernel(static_workgroup)
  return kernel("../kernels/profile_add.cl", "profile_add", { defines = { WORKGROUP = static_workgroup } })
end

local function add(k, n, geometry)
  local x = input("in", Int32, n, random(-1000000, 1000000))
  local out = output("out", Int32, n)
  launch(k, geometry, out, x, C)
  expect(out, function(i) return x[i] + C end)
  throughput { bytes = 2 * n * Int32.size }
end

local function timed(name, workgroup)
  benchmark {
    name = name,
    axes = { { n = common.TIMED_SIZES } },
    case = function(p) add(add_kernel(workgroup), p.n, { range = p.n, workgroup = workgroup }) end,
  }
end

timed("profile_add/default")
timed("profile_add/static workgroup=(64,)", 64)

check {
  name = "profile_add/1000 groups of 1",
  case = function() add(add_kernel(), 1000, { range = 1000, workgroup = 1 }) end,
}

check {
  name = "profile_add/control/1000 groups of 64",
  case = function()
    add(add_kernel(), 1000, { range = 1000 * 64, workgroup = 64 })
    expect_fault("out-of-bounds", { buffer = "out", index = 1000 })
  end,
}

check {
  name = "profile_add/control/buffers of 1000 bytes",
  case = function()
    local ints = 1000 // Int32.size
    add(add_kernel(), ints, { range = 1000, workgroup = 1 })
    expect_fault("out-of-bounds", { buffer = "out", index = ints })
  end,
}
