-- Faults that take the simulator, each with its repaired twin. The faulty ones are negative controls.
local twins = require "twins"

local function control(name, kind, details, describe)
  twins(name, function(k, repaired)
    describe(k)
    if not repaired then expect_fault(kind, details) end
  end)
end

control("early_return", "barrier-divergence", nil, function(k)
  local y = output("y", Int32, 100)
  launch(k "early_return", { range = 100, workgroup = 64 }, y, input("x", Int32, 100, iota()), 100)
  expect(y, function(i) return i & 64 end)
end)

control("loop_flag", "race", nil, function(k)
  local y = output("y", Int32, 64)
  launch(k "loop_flag", { range = 64, workgroup = 64 }, y, input("x", Int32, 64, iota()))
  expect(y, 6)
end)

control("private_sum", "uninitialized", { buffer = "y" }, function(k)
  local y = output("y", Int32, 1)
  launch(k "private_sum", { range = 1 }, y, input("x", Int32, 10, iota()), 10)
  expect(y, 45)
end)

control("lost_update", "race", { buffer = "total", index = 0 }, function(k)
  local total = inout("total", Int32, 1, 0)
  launch(k "lost_update", { range = 64, workgroup = 64 }, total, input("x", Int32, 64, iota()))
  expect(total, 63 * 32)
end)

control("local_overrun", "out-of-bounds", nil, function(k)
  launch(k "local_overrun", { range = 16, workgroup = 16 }, output("y", Int32, 16), local_memory(64))
end)

control("private_overrun", "out-of-bounds", nil, function(k)
  launch(k "private_overrun", { range = 1 }, output("y", Int32, 1), 3)
end)
