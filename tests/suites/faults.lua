-- Faults that show natively, each with its repaired twin.
local twins = require "twins"

twins("no_mask", function(k)
  local y = output("y", Int32, 1000)
  launch(k "no_mask", { range = 1000, workgroup = 256 }, y, 1000)
  expect(y, iota())
end)

twins("no_mask_large", function(k)
  local y = output("y", Int32, 1500000)
  launch(k "no_mask", { range = 2560000, workgroup = 256 }, y, 1500000)
end)

for name, stray in pairs { before = -1, after = 64, far = 1 << 28, wrapped = 0xffffffff } do
  twins("write_" .. name, function(k)
    launch(k "write_at", { range = 64 }, output("y", Int32, 64), stray)
  end)
  twins("read_" .. name, function(k)
    launch(k "read_at", { range = 64 }, output("y", Int32, 64), input("x", Int32, 64, iota()), stray)
  end)
end

twins("add_past_end", function(k)
  local y = inout("y", Float32, 10, 1)
  launch(k "add_past_end", { range = 16 }, y, 10)
  expect(y, 2)
end)

twins("dead_load", function(k)
  local x, y = input("x", Float32, 10, iota()), output("y", Float32, 10)
  launch(k "dead_load", { range = 16 }, y, x, 10)
  expect(y, function(i) return 2 * i end)
end)

twins("two_rows", function(k)
  local x, y = input("x", Int32, 129 * 8, iota()), output("y", Int32, 129 * 8)
  launch(k "two_rows", { range = { 8, 65 } }, y, x, 129, 8)
  expect(y, function(i) return i + 1 end)
end)

twins("vector_tail", function(k)
  local x, y = input("x", Float32, 13, iota()), output("y", Float32, 13)
  launch(k "vector_tail", { range = 4 }, y, x, 13)
  expect(y, iota())
end)

twins("runaway", function(k)
  launch(k "runaway", { range = 1 }, inout("y", Int32, 4096, 0), 1024, 4)
end)

twins("stops_short", function(k)
  local y = output("y", UInt8, 256)
  launch(k "stops_short", { range = 256 }, y, 256)
  expect(y, iota())
end)

twins("skips_some", function(k)
  launch(k "skips_some", { range = 100 }, output("y", Float64, 100))
end)

twins("never_passed", function(k, repaired)
  local x, y = input("x", Int32, 64, 1), output("y", Int32, 64)
  launch(k "copy", { range = 64 }, repaired and y or scratch("other", Int32, 64), x)
end)

twins("off_by_one", function(k)
  local y = output("y", Int64, 100)
  launch(k "off_by_one", { range = 100 }, y)
  expect(y, function(i) return (1 << 62) + i end)
end)

twins("wrong_scratch", function(k)
  local work = scratch("work", Int64, 100)
  launch(k "off_by_one", { range = 100 }, work)
  expect(work, function(i) return (1 << 62) + i end)
end)

twins("rejected", function(k)
  local y = output("y", Int64, 100)
  launch(k "off_by_one", { range = 100 }, y)
  verify(y, function(result) return result[7] - result[6] == 1, "a gap" end)
end)

twins("clobber", function(k)
  local x, y = input("x", Int32, 64, iota()), output("y", Int32, 64)
  launch(k "copy", { range = 64 }, y, x)
  launch(k "clobber", { range = 64 }, y, x)
  launch(k "copy", { range = 64 }, y, x)
end)

twins("clobber_then_write", function(k)
  local x, y = input("x", Int32, 64, iota()), output("y", Int32, 64)
  launch(k "clobber", { range = 64 }, y, x)
  write(x, 3)
  launch(k "copy", { range = 64 }, y, x)
end)

twins("accumulate", function(k)
  launch(k "accumulate", { range = 64 }, output("y", Float32, 64), input("x", Float32, 64, 1))
end)

twins("least", function(k)
  local y = output("y", UInt32, 64)
  launch(k "least", { range = 64 }, y, input("x", UInt32, 64, 5))
  expect(y, 5)
end)

twins("stale_scratch", function(k)
  local work = scratch("work", Int32, 64)
  launch(k "fill", { range = 64 }, work, 64)
  launch(k "copy", { range = 64 }, output("y", Int32, 64), work)
end)

twins("uncleared_total", function(k, repaired)
  local total = repaired and inout("total", Int32, 1, 0) or output("total", Int32, 1)
  launch(k "tally", { range = 64 }, total)
  expect(total, 64)
end)

twins("mirror", function(k)
  local y = output("y", Int32, 128)
  launch(k "mirror", { range = 128, workgroup = 64 }, y, input("x", Int32, 128, iota()))
  expect(y, function(i) return i ~ 63 end)
end)

for name, n in pairs { neighbour = 128, neighbour_large = 1 << 19 } do
  twins(name, function(k)
    launch(k "neighbour", { range = n, workgroup = 64 }, output("y", Int32, n), input("x", Int32, n, iota()))
  end)
end

twins("chain", function(k)
  launch(k "chain", { range = 64, workgroup = 1 }, inout("y", Int32, 64, 0))
end)

twins("wild", function(k)
  launch(k "wild", { range = 1 }, output("y", Int32, 1), 8)
end)
