-- CL_KERNEL_LOCAL_MEM_SIZE has to count a kernel's static arrays and its local arguments.

local GROUP, N = 10, 30
local BYTES = GROUP * Int32.size

check {
  name = "local_memory",
  axes = { { use = {
    { name = "static array", kernel = "static_array", bytes = BYTES, factor = 1 },
    { name = "argument", kernel = "local_argument", bytes = BYTES, factor = 1, has_argument = true },
    { name = "both", kernel = "array_and_argument", bytes = 2 * BYTES, factor = 3, has_argument = true },
  } } },
  case = function(p)
    local k = kernel("../kernels/local_memory.cl", p.use.kernel)
    local x = input("x", Int32, N, random(-1000, 1000))
    local out = output("out", Int32, N)
    local arguments = { out, x, p.use.has_argument and local_memory(BYTES) or nil }
    launch(k, { range = N, workgroup = GROUP }, table.unpack(arguments))
    expect(out, function(i)
      local item = i % GROUP
      return p.use.factor * x[i - item + GROUP - 1 - item]
    end)
    expect_local_memory(k, p.use.bytes)
    for _, runtime in ipairs { "PoCL 4.0", "PoCL 5.0", "PoCL 6.0" } do
      known_fault("local-memory-size", { device = runtime, reason = "PoCL 4.0 to 6.0 report 0; 7.1 is right" })
    end
  end,
}
