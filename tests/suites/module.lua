-- The kernels of module.cl, which the tests compile to k.spv beside a copy of this suite.
local function k(name) return kernel({ il = "k.spv" }, name) end

local function axpy(declare, name, count, n, bias)
  declare { name = name, case = function()
    local x = input("x", Float32, 128, iota())
    local y = output("y", Float32, count)
    launch(k "axpy", { range = 128, workgroup = 16 }, y, x, 2, n)
    expect(y, function(i) return 2 * x[i] + bias end)
  end }
end

axpy(benchmark, "right", 100, 100, 1)
axpy(check, "overrun", 100, 103, 1)
axpy(check, "short", 100, 98, 1)
axpy(check, "wrong", 100, 100, 2)

check { name = "uninitialized", case = function()
  launch(k "accumulate", { range = 16 }, output("y", Float32, 16))
end }

check { name = "modified", case = function()
  launch(k "accumulate", { range = 16 }, input("y", Float32, 16, 0))
end }

check { name = "typedef", case = function()
  local y = output("y", Float32, 16)
  launch(k "named", { range = 16 }, y, 2)
  expect(y, 2)
end }

check { name = "swapped", case = function()
  launch(k "named", { range = 16 }, Int64(2), output("y", Float32, 16))
end }
