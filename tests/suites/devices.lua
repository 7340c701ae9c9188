-- Right benchmarks that each need something of the device.
local SOURCE = { source = [[
kernel void fill(global T *y, int value) { y[get_global_id(0)] = value; }
kernel void tiled(global T *y, local T *tile) {
  tile[get_local_id(0)] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  y[get_global_id(0)] = tile[0];
}]] }

local function fill(name, type, n, workgroup, value, defined)
  benchmark { name = name, case = function()
    local y = output("y", type, n)
    launch(kernel(SOURCE, "fill", { defines = { T = defined or type } }), { range = n, workgroup = workgroup }, y, value)
    expect(y, 0)
  end }
end

fill("fill/plain", Int32, 1 << 16, 64, Int32(0))
fill("fill/double", Float64, 64, 64, Int32(0))
fill("fill/double_inside", Int64, 64, 64, Int32(0), Float64)
fill("fill/wide_group", Int32, 1024, 1024, Int32(0))
fill("fill/large", Int32, 1 << 18, 64, Int32(0))
fill("fill/bare_number", Int32, 64, 64, 0)

check { name = "tiled", case = function()
  local tiled = kernel(SOURCE, "tiled", { defines = { T = Int32 } })
  launch(tiled, { range = 10, workgroup = 10 }, output("y", Int32, 10), local_memory(40))
  expect_local_memory(tiled, 40)
end }
