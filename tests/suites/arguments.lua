-- Faults in structs, vectors, slices and other arguments, each with its repaired twin.
local twins = require "twins"

local Float3 = Vector(Float32, 3)
local Particle = Struct { { "tag", UInt8 }, { "at", Float3 }, { "n", Int16, 3 } }
local Body = Struct { { "scale", Float16 }, { "pair", Particle, 2 }, { "mass", Float32 }, { "charge", Float32 } }
local SOME = { tag = random(0, 100), at = random(-1, 1), n = iota() }

local function case(name, describe) twins(name, describe, "arguments.cl") end

case("shift", function(k)
  local x, y = input("x", Particle, 20, SOME), output("y", Particle, 20)
  launch(k "shift", { range = 20 }, y, x, Float3 { 1, 2, 3 }, Particle { tag = 7, at = 0, n = { 1, 2, 3 } })
  expect(y, function(i)
    local p = x[i]
    for d = 1, 3 do p.at[d], p.n[d] = p.at[d] + d, p.n[d] + d end
    p.tag = p.tag + 7
    return p
  end)
end)

case("forgets_field", function(k) launch(k "forgets_field", { range = 20 }, output("y", Particle, 20)) end)

case("unset_field", function(k) launch(k "unset_field", { range = 256, workgroup = 64 }, output("y", Particle, 256)) end)

case("overruns", function(k)
  local y = output("y", Particle, 10)
  launch(k "overruns", { range = 16 }, y)
  expect(y, Particle { tag = 1, at = 2, n = 3 })
end)

case("small_field", function(k)
  local y = output("y", Body, 20)
  launch(k "small_field", { range = 20 }, y)
  expect(y, { scale = 1.5, pair = { nil, { n = { nil, nil, iota() } } }, mass = 1e9, charge = 1e-3 })
end)

case("padding", function(k)
  local x, y = input("x", Particle, 20, SOME), output("y", Float3, 20)
  launch(k "renames", { range = 20 }, y, x)
  expect(y, function(i) return x[i].at end)
end)

for name, type in pairs { slice = Int32, svm = SVM(Int32) } do
  -- A sub-buffer must start at a multiple of up to 512 bytes, and a part of SVM need not.
  local first = type == Int32 and 128 or 3

  case(name .. "_write", function(k, repaired)
    local x, y = input("x", type, 256, iota()), inout("y", type, 256, 0)
    local part = slice(x, first, 64)
    launch(k "add", { range = 64 }, slice(y, first, 60), part, repaired and 60 or 64, 64)
    expect(y, function(i) return i >= first and i < first + 60 and part[i - first] + 1 or 0 end)
  end)

  case(name .. "_read", function(k, repaired)
    local x = input("x", type, 256, iota())
    launch(k "add", { range = 64 }, output("y", type, 64), slice(x, first, 60), 64, repaired and 60 or 64)
  end)

  case(name .. "_overlap", function(k, repaired)
    local y = inout("y", type, 256, iota())
    launch(k "pair", { range = 32 }, slice(y, first, 33), slice(y, first, 64), repaired and 0 or 2)
    expect(y, function(i) return i >= first + 32 and i < first + 64 and i - 31 or i end)
  end)
end

case("pointers", function(k)
  local x, y = input("x", SVM(Int32), 64, iota()), output("y", Int32, 64)
  local pointers = scratch("pointers", SVM(UInt64), 64)
  launch(k "link", { range = 64 }, pointers, x)
  launch(k "follow", { range = 64 }, y, pointers, x)
  expect(y, function(i) return 63 - i end)
end)

case("optional", function(k)
  local y = output("y", Int32, 8)
  launch(k "optional", { range = 8 }, y, null)
  expect(y, 5)
end)

case("offset", function(k)
  local y = output("y", Int32, 64)
  launch(k "offset", { range = { 4, 2 }, offset = { 3, 5 }, workgroup = 2 }, y)
  expect(y, function(i)
    if i // 8 >= 5 and i // 8 < 7 and i % 8 >= 3 and i % 8 < 7 then return i % 8 end
  end)
end)

case("empty", function(k)
  local x, y = input("x", Int32, 0, iota()), output("y", Int32, 1)
  launch(k "add", { range = 0, workgroup = 16 }, output("nothing", Int32, 0), x, 64, 64)
  launch(k "first", { range = 1 }, y, x, 0)
  expect(y, 0)
end)
