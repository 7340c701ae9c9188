-- What a suite can say about results, faults and devices, and mistakes in its launches.
local SOURCE = { source = [[
kernel void copy(global float *y, global const float *x) { y[get_global_id(0)] = x[get_global_id(0)]; }
kernel void fill(global int *y, uint value) { y[get_global_id(0)] = value; }
kernel void tiled(global int *y, local int *given) {
  local int own[10];
  size_t l = get_local_id(0);
  own[l] = given[l] = l;
  barrier(CLK_LOCAL_MEM_FENCE);
  y[l] = own[9 - l] + given[9 - l];
}
typedef struct { int a, b, c; } Triple;
kernel void triple(global int *y, Triple t) { y[0] = t.c; }
kernel void vector(global int *y, int4 v) { y[0] = v.w; }
kernel __attribute__((reqd_work_group_size(8, 1, 1))) void eights(global int *y) { y[get_global_id(0)] = 0; }
]] }
local function k(name) return kernel(SOURCE, name) end
local function case(name, describe) check { name = name, case = describe } end

local ULP = 2 ^ -23
for name, test in pairs {
  default_within = { { 1 + 64 * ULP }, { 1 } },
  default_beyond = { { 1 + 65 * ULP }, { 1 } },
  median_within = { { 1e-3, 1000, 1000 }, { 0, 1000, 1000 } },
  median_beyond = { { 1e-2, 1000, 1000 }, { 0, 1000, 1000 } },
  ulp_within = { { 1 + 2 * ULP }, { 1 }, { ulp = 2 } },
  ulp_beyond = { { 1 + 3 * ULP }, { 1 }, { ulp = 2 } },
  ulp_across_zero_within = { { -2 ^ -149 }, { 2 ^ -149 }, { ulp = 2 } },
  rel_within = { { 1009 }, { 1000 }, { rel = 0.01 } },
  rel_beyond = { { 1011 }, { 1000 }, { rel = 0.01 } },
  abs_within = { { 0.5 }, { 0 }, { abs = 0.5 } },
  abs_beyond = { { 1 + ULP }, { 1 }, { abs = 0 } },
  either_within = { { 0.1, 1001 }, { 0, 1000 }, { abs = 0.2, rel = 0.01 } },
  nan_beyond = { { 0 / 0 }, { 1 }, { abs = 1e30 } },
  infinity_beyond = { { 3e38 }, { math.huge }, { rel = 10 } },
} do
  case("tolerance/" .. name, function()
    local n = #test[1]
    local y = output("y", Float32, n)
    launch(k "copy", { range = n }, y, input("x", Float32, n, test[1]))
    expect(y, test[2], test[3])
  end)
end

local function overrun()
  local y = output("y", Int32, 10)
  launch(k "fill", { range = 16 }, y, 1)
  return y
end
local function fine()
  local y = output("y", Int32, 16)
  launch(k "fill", { range = 16 }, y, 1)
  return y
end

case("control/found", function() expect_fault("out-of-bounds", { buffer = overrun(), index = 10, count = 6 }) end)
case("control/other_index", function() overrun() expect_fault("out-of-bounds", { index = 11 }) end)
case("control/other_count", function() overrun() expect_fault("out-of-bounds", { count = 5 }) end)
case("control/absent", function() fine() expect_fault("out-of-bounds") end)
case("control/takes_deep", function()
  launch(k "fill", { range = 4096, workgroup = 64 }, output("y", Int32, 4096), 1)
  expect_fault("race")
end)
case("known/anywhere", function() overrun() known_fault("out-of-bounds", { reason = "not yet mended" }) end)
case("known/here", function() overrun() known_fault("out-of-bounds", { device = "OpenCL" }) end)
case("known/elsewhere", function() overrun() known_fault("out-of-bounds", { device = "no such device" }) end)
case("known/other_kind", function() overrun() known_fault("race") end)
case("known/gone", function() fine() known_fault("race") end)
case("requires/met", function() fine() requires { extension = "cl_khr_byte_addressable_store" } end)
case("requires/unmet", function() fine() requires { extension = "cl_khr_byte" } end)
case("verify/error", function() verify(fine(), function() error("not sorted") end) end)
case("verify/silent", function() verify(fine(), function() end) end)

case("input/expected_otherwise", function()
  local x = input("x", Float32, 4, 1)
  launch(k "copy", { range = 4 }, output("y", Float32, 4), x)
  expect(x, { 1, 1, 2, 1 })
end)

case("local_memory/too_little", function()
  launch(k "tiled", { range = 10, workgroup = 10 }, output("y", Int32, 10), local_memory(40))
  expect_local_memory(k "tiled", 4000)
end)

local function launching(name, kernel_name, shape, arguments)
  case(name, function() launch(k(kernel_name), shape, arguments(output("y", Int32, shape.range))) end)
end
local ONE = { range = 1 }
launching("unfit/local_memory", "tiled", ONE, function(y) return y, local_memory(1 << 30) end)
launching("unfit/workgroup", "fill", { range = 1 << 16, workgroup = 1 << 16 }, function(y) return y, 1 end)
launching("arguments/too_few", "fill", ONE, function(y) return y end)
launching("arguments/number_for_buffer", "fill", ONE, function() return 1, 1 end)
launching("arguments/buffer_for_number", "fill", ONE, function(y) return y, y end)
launching("arguments/buffer_for_local", "tiled", ONE, function(y) return y, y end)
launching("arguments/negative", "fill", ONE, function(y) return y, -1 end)
launching("arguments/fraction", "fill", ONE, function(y) return y, 0.5 end)
launching("arguments/other_type", "fill", ONE, function(y) return y, Float32(1) end)
launching("arguments/short_struct", "triple", ONE, function(y) return y, bytes("12345678") end)
launching("arguments/short_vector", "vector", ONE, function(y) return y, Int32(1) end)
launching("arguments/other_group", "eights", { range = 16, workgroup = 16 }, function(y) return y end)
launching("build/no_kernel", "absent", ONE, function(y) return y end)

for name, source in pairs {
  ["arguments/image"] = "kernel void k(global int *y, read_only image2d_t image) {}",
  ["arguments/sampler"] = "kernel void k(global int *y, sampler_t sampler) {}",
  ["build/undeclared"] = "kernel void k(global int *y, int n) {\n  y[0] = nowhere;\n}",
  ["build/variable_called_half"] = "kernel void k(global int *y, int n) { int half = n / 2; half += 1; y[0] = half; }",
} do
  case(name, function() launch(kernel({ source = source }, "k"), ONE, output("y", Int32, 1), 0) end)
end
