-- One row whose time is set by two files that the benchmark writes: its size, and its work for each element.

local n = tonumber(read("size.txt"))

benchmark {
  name = "work",
  case = function()
    local k = kernel("work.cl", "work", { defines = { WORK = tonumber(read("work.txt")) } })
    local x = input("x", Float32, n, random(0, 1))
    local y = input("y", Float32, n, random(0, 1))
    local z = output("z", Float32, n)
    launch(k, { range = n, workgroup = 64 }, z, 2, x, y, n)
    expect(z, function(i) return 2 * x[i] + y[i] end)
  end,
}
