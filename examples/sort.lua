-- A bitonic sort: many launches timed as one, a buffer changed in place, and promises about the whole result.
benchmark {
  name = "sort",
  axes = { { n = { 256, 2^16 } } },
  case = function(p)
    assert(p.n >= 128 and p.n & (p.n - 1) == 0, "n must be a power of two, from 128")
    local step = kernel("sort.cl", "bitonic_step")
    -- An inout buffer is restored before every sample, so no sample sorts sorted keys.
    local keys = inout("keys", UInt32, p.n, random(0, 1000000))
    local levels = math.tointeger(math.log(p.n, 2))
    for level = 1, levels do
      for gap = level - 1, 0, -1 do
        launch(step, { range = p.n // 2, workgroup = 64 }, keys, 1 << level, 1 << gap)
      end
    end

    verify(keys, function(result)
      for i = 1, p.n - 1 do
        if result[i - 1] > result[i] then return false, "out of order at " .. i end
      end
    end)
    -- Order alone is not enough: all zeros would pass. keys[i] is the initial value.
    verify(keys, function(result)
      local balance = {}
      for i = 0, p.n - 1 do
        balance[keys[i]] = (balance[keys[i]] or 0) + 1
        balance[result[i]] = (balance[result[i]] or 0) - 1
      end
      for key, surplus in pairs(balance) do
        if surplus ~= 0 then return false, "key " .. key .. " was lost or repeated" end
      end
    end)
  end,
}
