-- Right but awkward cases, none of which may raise a fault.
local function right(name, describe) check { name = name, case = describe } end
local function k(name) return kernel("awkward.cl", name) end
local function twice(x) return function(i) return 2 * x[i] end end

for name, width in pairs { cast4 = 4, cast16 = 16, load3 = 3, load4 = 4 } do
  for _, n in ipairs { 48, 51 } do
    right(name .. "/" .. n, function()
      local x, y = input("x", Float32, n, random(0, 1)), output("y", Float32, n)
      launch(k(name), { range = n // width + 1, workgroup = 4 }, y, x, n)
      expect(y, twice(x))
    end)
  end
end

right("halves", function()
  local x, y = input("x", Float16, 7, random(0, 1)), output("y", Float16, 7)
  launch(k "halves", { range = 7 }, y, x)
  expect(y, twice(x))
end)

right("float3_array", function()
  local y = output("y", Float32, 20)
  launch(k "float3_array", { range = 5 }, y)
  expect(y, function(i) return i % 4 < 3 and i % 4 + 1 or nil end)
end)

right("last_group", function()
  local total = output("total", Int32, 1)
  launch(k "last_group", { range = 64, workgroup = 8 }, total, scratch("parts", Int32, 8), inout("finished", Int32, 1, 0))
  expect(total, { 8 })
end)

right("histogram", function()
  local bins = inout("bins", Int32, 8, 0)
  launch(k "histogram", { range = 256, workgroup = 32 }, bins, input("x", Int32, 256, iota()))
  expect(bins, 32)
end)

right("compact", function()
  local y, count = output("y", Int32, 300), inout("count", Int32, 1, 0)
  launch(k "compact", { range = 300, workgroup = 4 }, y, count)
  expect(count, 100)
  expect(y, function() return nil end)
  verify(y, function(result)
    local sum = 0
    for i = 0, 99 do sum = sum + result[i] end
    return sum == 3 * 99 * 50
  end)
end)

right("float_sum", function()
  local x, total = input("x", Float32, 256, random(0, 1)), inout("total", Float32, 1, 0)
  launch(k "float_sum", { range = 256, workgroup = 8 }, total, x)
  expect(total, function()
    local sum = 0
    for i = 0, 255 do sum = sum + x[i] end
    return sum
  end, { rel = 1e-4 })
end)

right("prefix", function()
  local y = output("y", Int32, 64)
  launch(k "prefix", { range = 64, workgroup = 32 }, y, input("x", Int32, 64, 1), local_memory(128))
  expect(y, function(i) return i % 32 + 1 end)
end)

right("tree_sum", function()
  launch(k "tree_sum", { range = 128, workgroup = 32 }, output("y", Float32, 4),
    input("x", Float32, 128, random(-1, 1)), local_memory(128))
end)

right("staged", function()
  local y = output("y", Int32, 64)
  launch(k "staged", { range = 64, workgroup = 16 }, y, input("x", Int32, 64, iota()), local_memory(64))
  expect(y, function(i) return i ~ 15 end)
end)

right("named_types", function()
  local y = output("y", Float32, 3)
  launch(k "named_types", { range = 3 }, y, 2, -1, 65535)
  expect(y, 65533)
end)

right("by_value", function()
  local y = output("y", Float32, 3)
  launch(k "by_value", { range = 3 }, y, bytes(string.pack("!4bi4", 1, 20)), bytes(string.pack("ffff", 0, 0, 0, 300)))
  expect(y, 321)
end)

right("padded_structs", function()
  local y = output("y", Int32, 10)
  launch(k "padded_structs", { range = 5 }, y)
  expect(y, function(i) return i % 2 == 1 and i // 2 or nil end)
end)

right("constants", function()
  local y = output("y", Int32, 7)
  launch(k "constants", { range = 7 }, y, input("x", Int32, 7, iota()))
  expect(y, function(i) return i * (i % 3 + 1) end)
end)

right("not_finite", function()
  local y = output("y", Float32, 4)
  launch(k "divide", { range = 4 }, y, input("a", Float32, 4, { 0, 1, -1, 0 }), input("b", Float32, 4, { 0, 0, 0, -1 }))
  expect(y, { 0 / 0, math.huge, -math.huge, 0 }, { abs = 0 })
end)

right("every_byte", function()
  local y = output("y", UInt8, 256)
  launch(k "copy_bytes", { range = 256 }, y, input("x", UInt8, 256, iota()))
  expect(y, iota())
end)

right("nil_expected", function()
  local y = output("y", Int32, 9)
  launch(k "evens", { range = 9 }, y)
  expect(y, function(i) return i % 2 == 0 and i or nil end)
end)

right("partly_written_scratch", function()
  local work = scratch("work", Int32, 9)
  launch(k "evens", { range = 9 }, work)
  verify(work, function(result) return result[8] == 8 end)
end)

right("passed_twice", function()
  local y = inout("y", Int32, 9, iota())
  launch(k "add", { range = 9 }, y, y, y)
  expect(y, twice(y))
end)

right("rewritten", function()
  local x, work, y = input("x", Int32, 9, 1), scratch("work", Int32, 9), output("y", Int32, 9)
  launch(k "add", { range = 9, timed = false }, work, x, x)
  write(x, 10)
  launch(k "add", { range = 9 }, y, work, x)
  write(work, 0)
  expect(y, 12)
  expect(x, 10)
end)

right("chatty", function()
  local y = output("y", Int32, 4)
  launch(k "chatty", { range = 4 }, y)
  expect(y, iota())
end)

right("box", function()
  local y = output("y", Int32, 5 * 3 * 7)
  launch(k "box", { range = { 5, 3, 7 }, workgroup = { 4, 2, 2 } }, y, 5, 3, 7)
  expect(y, iota())
end)

right("same_value_writes", function()
  local found = inout("found", Int32, 1, 0)
  launch(k "any_odd", { range = 256, workgroup = 16 }, found, input("x", Int32, 256, iota()))
  expect(found, 1)
end)

right("strided", function()
  local y = output("y", Int32, 1009)
  launch(k "strided", { range = 13 }, y, 1009)
  expect(y, iota())
end)

right("many_buffers", function()
  local y = inout("y", Int32, 9, 0)
  for i = 1, 999 do
    local x = input("x" .. i, Int32, 9, i)
    if i % 333 == 0 then launch(k "add", { range = 9 }, y, y, x) end
  end
  expect(y, 333 + 666 + 999)
end)

right("chaotic", function()
  launch(k "logistic", { range = 16 }, output("y", Float32, 16), input("x", Float32, 16, random(0.1, 0.9)))
end)

right("base_alignment", function()
  local y = output("y", Int32, 3)
  launch(k "alignment", { range = 3 }, y)
  expect(y, 0)
end)

right("fixed_group", function()
  local y = output("y", Int32, 16)
  launch(k "fixed_group", { range = 16, workgroup = 8 }, y)
  expect(y, iota())
end)

local BODY = "\nkernel void k(global int *y) { y[get_global_id(0)] = get_group_id(0) * 8 + get_local_id(0); }"
for name, variant in pairs {
  own_id_macro = { "#undef get_local_id\n#define get_local_id(d) get_local_id(0)" },
  own_builtin_macros = { "#undef min\n#define min(a, b) 0\n#define d 1", "-Dname=2 -Dsize=3 -Did=4" },
  ["CL1.1"] = { "", "-cl-std=CL1.1" },
  ["CL3.0"] = { "", "-cl-std=CL3.0" },
  warnings_are_errors = { "", "-Werror -cl-fast-relaxed-math" },
} do
  right(name, function()
    local y = output("y", Int32, 16)
    launch(kernel({ source = variant[1] .. BODY }, "k", { options = variant[2] }), { range = 16, workgroup = 8 }, y)
    expect(y, iota())
  end)
end
