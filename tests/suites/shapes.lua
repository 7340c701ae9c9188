-- Random shapes and groups, seeded by each case's name. With no mask, the host works out what is overrun.
local SOURCE = { source = [[
kernel void number(global int *y, global const int *x, int width, int height, int depth, int masked) {
  int i = get_global_id(0), j = get_global_id(1), k = get_global_id(2), at = (k * height + j) * width + i;
  if (i < width && j < height && k < depth)
    y[at] = x[at] + at;
  else if (!masked && at >= width * height * depth)
    y[at] = 0;
}
kernel void group_sums(global int *y, global const int *x, local int *tile, int n, int dropped) {
  int l = get_local_id(0), sum = 0;
  tile[l] = get_global_id(0) < n ? x[get_global_id(0)] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < get_local_size(0); i++)
    sum += tile[i];
  if (l == 0 && get_group_id(0) != dropped)
    y[get_group_id(0)] = sum;
}]] }

local SEEDS = {}
for seed = 1, 20 do SEEDS[seed] = seed end
local AXES = { { seed = SEEDS }, { twin = { "faulty", "right" } } }
-- Few, since the runtime compiles again for each.
local GROUPS = { { 1, 1, 1 }, { 7, 1, 1 }, { 64, 1, 1 }, { 4, 3, 2 } }

local function expect_overrun(y, shape, group)
  local last, stray, count = {}, {}, 0
  for d = 1, 3 do last[d] = (shape[d] + group[d] - 1) // group[d] * group[d] - 1 end
  for k = 0, last[3] do
    for j = 0, last[2] do
      for i = 0, last[1] do
        local at = (k * shape[2] + j) * shape[1] + i
        if at >= #y and not stray[at] then stray[at], count = true, count + 1 end
      end
    end
  end
  if count > 0 then expect_fault("out-of-bounds", { buffer = y, index = #y, count = count }) end
end

check { name = "number", axes = AXES, case = function(p)
  local shape, group = { math.random(150), math.random(12), math.random(4) }, GROUPS[math.random(#GROUPS)]
  local n = shape[1] * shape[2] * shape[3]
  local x, y = input("x", Int32, n, random(-99, 99)), output("y", Int32, n)
  launch(kernel(SOURCE, "number"), { range = shape, workgroup = group }, y, x, shape[1], shape[2], shape[3],
    p.twin == "right" and 1 or 0)
  expect(y, function(i) return x[i] + i end)
  if p.twin == "faulty" then expect_overrun(y, shape, group) end
end }

check { name = "group_sums", axes = AXES, case = function(p)
  local n, group = math.random(3000), GROUPS[math.random(#GROUPS)][1]
  local x, y = input("x", Int32, n, random(-99, 99)), output("y", Int32, (n + group - 1) // group)
  local dropped = p.twin == "faulty" and math.random(0, #y - 1) or -1
  launch(kernel(SOURCE, "group_sums"), { range = n, workgroup = group }, y, x, local_memory(4 * group), n, dropped)
  expect(y, function(g)
    local sum = 0
    for i = g * group, math.min(n, (g + 1) * group) - 1 do sum = sum + x[i] end
    return sum
  end)
  if dropped >= 0 then expect_fault("unwritten", { buffer = y, index = dropped, count = 1 }) end
end }
