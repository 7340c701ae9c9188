-- An image filter: an axis of formats, a sampler, and indices that count channels.
benchmark {
  name = "blur",
  axes = {
    { format = {
      { name = "float", type = Image2D(Float32, 4), white = 1 },
      { name = "half", type = Image2D(Float16, 4), white = 1 },
      { name = "byte", type = Image2D(UInt8, 4, { normalized = true }), white = 255 },
    } },
    { shape = { { name = "small", 37, 21 }, { name = "photo", 320, 240 } } },
  },
  case = function(p)
    local type, width, height = p.format.type, p.shape[1], p.shape[2]
    local photo = input("photo", type, { width, height }, random(0, p.format.white))
    local soft = output("soft", type, { width, height })
    launch(kernel("blur.cl", "blur"), { range = { width, height } },
      soft, photo, sampler { address = "clamp_to_edge" })

    local function clamp(n, size) return math.max(0, math.min(n, size - 1)) end
    expect(soft, function(i)
      local channel, x, y = i % 4, i // 4 % width, i // 4 // width
      local sum = 0
      for dy = -1, 1 do
        local row = clamp(y + dy, height) * width
        for dx = -1, 1 do
          sum = sum + photo[(row + clamp(x + dx, width)) * 4 + channel] * (2 - dx * dx) * (2 - dy * dy)
        end
      end
      -- The suite sees the integers that a normalized image holds, and a device may round them either way.
      return type.is_float and sum / 16 or (sum + 8) // 16
    end)
    throughput { bytes = 2 * photo.count * type.size }
  end,
}
