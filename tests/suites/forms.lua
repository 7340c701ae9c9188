-- Programs that are joined from parts or linked, or that need something of the language's version.
local function case(name, program, expected, items)
  check { name = name, case = function()
    local y = output("y", Int32, 64)
    launch(program, { range = items or 64, workgroup = 16 }, y, 3)
    expect(y, expected or function(i) return 3 * i + 100 end)
  end }
end

local HEADER = { source = "typedef int number; int place(void); int scaled(int factor);" }
local BIAS = { defines = { BIAS = "(50 + 50)" } }

case("joined", kernel({ "forms/lib/scale.cl", HEADER, "forms/main.cl" }, "fill", BIAS))
case("joined_overrun", kernel({ HEADER, "forms/lib/scale.cl", "forms/main.cl" }, "fill", BIAS), nil, 80)
case("joined_error", kernel({ HEADER, "forms/lib/scale.cl", "forms/main.cl" }, "fill"))
case("inline_error", kernel({ "forms/lib/scale.cl", { source = "\nint broken = ;" } }, "fill", BIAS))

local function linked(name, others)
  return kernel({ HEADER, "forms/main.cl" }, name, { defines = BIAS.defines, link = others })
end
case("linked", linked("fill", { "forms/lib/scale.cl" }))
-- Only the linked source asks for the work-item's number, so the reversal must reach it.
check { name = "linked_race", case = function()
  launch(linked("chain", { "forms/lib/scale.cl" }), { range = 16, workgroup = 16 }, output("y", Int32, 1), 3)
end }
case("linked_twice", linked("fill", { "forms/lib/scale.cl", { { source = "" }, "forms/lib/scale.cl" } }))
case("linked_error", linked("fill", { "forms/lib/scale.cl", { source = "int broken = ;" } }))

local FILL = "kernel void fill(global int *y, int a) { y[get_global_id(0)] = a * get_global_id(0) + 100; }\n"
case("without", kernel({ source = "void bad(void) { no_such(); }\n" .. FILL }, "fill", { without = { "bad" } }))
case("raw_string", kernel({ source = '// For C++.\nR"(\n#define UNUSED 1\n)"\nR"cl(' .. FILL .. ')cl"\n' }, "fill"))
case("version_1_2", kernel({ source = (FILL:gsub("100", "__OPENCL_C_VERSION__ - 20")) }, "fill"))
case("version_of_runtime",
  kernel({ source = "#if __OPENCL_C_VERSION__ < 200\n#error too old\n#endif\n" .. FILL }, "fill"))
case("async_copy", kernel({ source = [[
  kernel void fill(global int *y, int a) {
    local int staged[16];
    staged[get_local_id(0)] = a * get_global_id(0) + 100;
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t copied = async_work_group_copy(y + 16 * get_group_id(0), staged, 16, 0);
    wait_group_events(1, &copied);
  }]] }, "fill"))

check { name = "sub_groups", case = function()
  local total = inout("total", Int32, 1, 0)
  local sum = kernel({ source = [[
    kernel void sum(global int *total, global const int *x) {
      int part = sub_group_reduce_add(x[get_global_id(0)]);
      if (get_sub_group_local_id() == 0) atomic_add(total, part);
    }]] }, "sum")
  launch(sum, { range = 256, workgroup = 64 }, total, input("x", Int32, 256, iota()))
  expect(total, 255 * 128)
end }
