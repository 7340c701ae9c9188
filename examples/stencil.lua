-- A five-point stencil: an axis of named tables, and an output that is only partly written.
benchmark {
  name = "stencil",
  axes = {
    { shape = {
      { name = "small", width = 37, height = 21 },
      { name = "wide", width = 2048, height = 128 },
      { name = "tall", width = 128, height = 2048 },
    } },
  },
  case = function(p)
    local width, height = p.shape.width, p.shape.height
    local grid = input("grid", Float32, width * height, random(0, 1))
    local result = output("next", Float32, width * height)
    launch(kernel("stencil.cl", "jacobi"), { range = { width - 2, height - 2 }, workgroup = { 16, 4 } },
      result, grid, width, height)

    expect(result, function(i)
      local x, y = i % width, i // width
      -- nil allows any value, and lets the element stay unwritten.
      if x == 0 or y == 0 or x == width - 1 or y == height - 1 then return nil end
      return (grid[i - 1] + grid[i + 1] + grid[i - width] + grid[i + width]) / 4
    end)
    throughput { bytes = 2 * width * height * Float32.size }
  end,
}
