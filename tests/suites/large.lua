-- Right cases that are too large or too slow for unoptimised builds, and for Oclgrind.
check { name = "large_prefix", case = function()
  local n = 1 << 19
  local y = output("y", Int32, n)
  launch(kernel("awkward.cl", "prefix"), { range = n, workgroup = 32 }, y, input("x", Int32, n, 1), local_memory(128))
  expect(y, function(i) return i % 32 + 1 end)
end }

check { name = "heavy", case = function()
  launch(kernel("awkward.cl", "heavy"), { range = 64 }, output("y", UInt32, 64), 1 << 22)
end }
