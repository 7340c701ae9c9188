-- Cases far too large to simulate whole. The faulty ones have a repaired twin, and the rest are right.
local GROUP, N = 64, 1 << 20

local function twins(name, describe)
  require "twins"(name, describe, "edges.cl")
end

local function in_place(name, n, kernel_name)
  twins(name, function(k)
    launch(k(kernel_name or name), { range = n, workgroup = GROUP }, inout("y", Int32, n, 0), n)
  end)
end

for _, name in ipairs { "halo_update", "wrong_fence", "plain_write", "unset_bins", "unset_maximum", "unset_lane",
  "misaligned", "wide_index", "unwaited", "in_header" } do
  in_place(name, N)
end
in_place("tail_overrun", N - 3)
in_place("tail_clamp", N - 3)
in_place("huge_front", 8 * N, "wrong_fence")
in_place("huge_back", 8 * N - 3, "tail_clamp")

twins("row_update", function(k)
  launch(k "row_update", { range = { 512, 512 }, workgroup = { 16, 16 } }, inout("y", Int32, 512 * 512, 0))
end)

twins("through_scratch", function(k)
  local sums, groups = scratch("sums", Int32, N // 16), { range = N // 16, workgroup = GROUP }
  launch(k "partial_sums", groups, sums, input("x", Int32, N // 4, 1))
  launch(k "copy", groups, output("y", Int32, N // 16), sums)
end)

twins("late_launch", function(k)
  local slots, y, groups = scratch("slots", Int32, 8192), output("y", Int32, 8192), { range = 8192, workgroup = GROUP }
  for step = 1, 7 do
    launch(k "make_slots", groups, slots, step)
    launch(k "use_slots", groups, y, slots)
  end
end)

twins("one_buffer", function(k, repaired)
  local y = inout("y", Int32, 4096, iota())
  launch(k "shift", { range = 4096, workgroup = GROUP }, y, repaired and input("x", Int32, 4096, iota()) or y)
end)

twins("beside_images", function(k)
  local pixels = Image2D(Float32, 4)
  launch(k "beside_images", { range = { 128, 128 }, workgroup = { 8, 8 } }, output("y", pixels, { 128, 128 }),
    input("x", pixels, { 128, 128 }, 1))
end)

twins("points", function(k, repaired)
  launch(k "points", { range = 64 }, output("y", Float32, repaired and 4 * 64 or 3 * 64))
end)

for _, name in ipairs { "idle_items", "idle_halo", "idle_lanes", "wide_lanes", "scalar_bounds" } do
  check { name = name .. "/right", axes = { { n = { 1, 100, 65533 } } }, case = function(p)
    local x = input("x", Float32, p.n, random(1, 2))
    launch(kernel("edges.cl", name), { range = p.n, workgroup = GROUP }, output("y", Float32, p.n), x, p.n)
  end }
end

check { name = "own_branch/right/4096", case = function()
  local slots, y, groups = scratch("slots", Int32, 4096), output("y", Int32, 4096), { range = 4096, workgroup = GROUP }
  launch(kernel("edges.cl", "write_biased"), groups, slots)
  launch(kernel("edges.cl", "read_biased"), groups, y, slots)
  expect(y, 4)
end }
