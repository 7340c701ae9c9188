-- A matrix of 4-bit weights times a vector: a struct with a half and an array, and a fill for each field.
local Block = Struct { { "scale", Float16 }, { "bits", UInt8, 16 } }

benchmark {
  name = "quantised",
  axes = { { shape = { { name = "small", rows = 50, blocks = 3 }, { name = "layer", rows = 1024, blocks = 32 } } } },
  case = function(p)
    local rows, blocks = p.shape.rows, p.shape.blocks
    local a = input("a", Block, rows * blocks, { scale = random(0.01, 0.1), bits = random(0, 255) })
    local x = input("x", Float32, blocks * 32, random(-1, 1))
    local y = output("y", Float32, rows)
    launch(kernel("quantised.cl", "product"), { range = rows, workgroup = 64 }, y, a, x, rows, blocks)

    expect(y, function(row)
      local sum = 0
      for b = 0, blocks - 1 do
        -- An element is a table by field name, and an array is a list from 1.
        local block = a[row * blocks + b]
        for j, bits in ipairs(block.bits) do
          local first = b * 32 + j - 1
          sum = sum + block.scale * (((bits & 15) - 8) * x[first] + ((bits >> 4) - 8) * x[first + 16])
        end
      end
      return sum
    end)
    throughput { bytes = a.count * Block.size, flops = 2 * rows * blocks * 32 }
  end,
}
