-- Faults in images, each with its repaired twin, and a copy of every kind of image.
local twins = require "twins"

local RGBA, SIZE = Image2D(Float32, 4), { 12, 5 }

local function filter(name, shape, promise)
  twins(name, function(k)
    local y, x = output("y", RGBA, SIZE), input("x", RGBA, SIZE, random(0, 1))
    launch(k(name), shape, y, x)
    if promise then promise(y, x) end
  end, "images.cl")
end

local function is_copy(y, x) expect(y, function(i) return x[i] end) end

filter("skips_column", { range = SIZE }, is_copy)
filter("wrong_channel", { range = SIZE }, is_copy)
filter("no_mask", { range = SIZE, workgroup = { 8, 1 } }, is_copy)
for _, name in ipairs { "clobber", "no_sampler", "bare_sampler", "wrong_function" } do
  filter(name, { range = SIZE })
end

twins("last_wins", function(k)
  local y = inout("y", RGBA, SIZE, 0)
  launch(k "last_wins", { range = SIZE, workgroup = SIZE }, y, input("x", RGBA, SIZE, 0))
end, "images.cl")

twins("unset", function(k)
  launch(k "unset", { range = SIZE }, output("y", RGBA, SIZE), scratch("x", RGBA, SIZE))
end, "images.cl")

twins("given_sampler", function(k, repaired)
  local y, x = output("y", RGBA, SIZE), input("x", RGBA, SIZE, random(0, 1))
  local address = repaired and "repeat" or "none"
  launch(k "given_sampler", { range = SIZE }, y, x, sampler { address = address, normalized = true })
  expect(y, function(i) return x[(i + SIZE[1] * 4) % x.count] end)
end, "images.cl")

twins("second_input", function(k)
  launch(k "second_input", { range = SIZE }, output("y", RGBA, SIZE), input("a", RGBA, SIZE, 1), input("b", RGBA, SIZE, 2))
end, "images.cl")

local function copy(name, type, size, at, suffix, fill)
  twins(name, function(_, repaired)
    local y, x = output("y", type, size), input("x", type, size, fill)
    local range = { table.unpack(size) }
    range[#range] = range[#range] + (repaired and 0 or 1)
    local defines = { IMAGE = type, AT = at, SUFFIX = suffix }
    launch(kernel("images.cl", "copy", { defines = defines }), { range = range }, y, x)
    is_copy(y, x)
  end)
end

copy("line", Image1D(Int16, 4), { 9 }, "x", "i", random(-999, 999))
copy("buffer", ImageBuffer(UInt32, 4), { 9 }, "x", "ui", iota())
copy("lines", Image1DArray(Float16, 4), { 9, 3 }, "xy", "f", random(-1, 1))
copy("bytes", Image2D(UInt8, 4, { normalized = true, order = "BGRA" }), { 9, 3 }, "xy", "f", random(0, 255))
copy("planes", Image2DArray(Float32, 1), { 5, 4, 3 }, "xyzw", "f", random(0, 1))
copy("volume", Image3D(Int8, 4, { normalized = true }), { 5, 4, 3 }, "xyzw", "f", random(-127, 127))

-- Only a sampler may be a plain `const` outside a function, so the altered build needs another version of the language.
twins("const_sampler", function(_, repaired)
  local source = [[
    const sampler_t s = CLK_FILTER_NEAREST | ADDRESS;
    kernel void k(write_only image2d_t y, read_only image2d_t x) {
      int2 at = (int2)(get_global_id(0), get_global_id(1));
      write_imagef(y, at, read_imagef(x, s, at - 1));
    }]]
  local k = kernel({ source = source }, "k", { defines = { ADDRESS = repaired and "CLK_ADDRESS_CLAMP" or 0 } })
  launch(k, { range = SIZE }, output("y", RGBA, SIZE), input("x", RGBA, SIZE, 1))
end)
