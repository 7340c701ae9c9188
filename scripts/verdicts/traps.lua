-- One row for each trap of paired timing. The benchmark writes head.txt: 0 for the base, 1 for the head.

local function trap(name)
  return kernel("traps.cl", name, { defines = { HEAD = tonumber(read("head.txt")) } })
end

local function spinning(name, n, steps, head_steps, one_in)
  benchmark {
    name = name,
    case = function()
      local die = scratch("die", UInt32, 1)
      local z = output("z", UInt32, n)
      launch(trap("roll"), { range = 1, timed = false }, die)
      launch(trap("spin"), { range = n, workgroup = 32 }, z, die, steps, head_steps, one_in)
      expect(z, function() return 1 end)
    end,
  }
end

spinning("a tenth of short launches twice as slow", 1024, 400, 800, 10)
spinning("a tenth of long launches twice as slow", 12288, 400, 800, 10)
spinning("a hundred times slower", 1024, 400, 40000, 1)
spinning("a launch of seconds, a tenth slower", 1024, 6000000, 6600000, 1)

-- On a GPU even the head's first launch is over before the host has enqueued the second.
benchmark {
  name = "the first of two tiny launches twice as slow",
  case = function()
    local die = scratch("die", UInt32, 1)
    local z = output("z", UInt32, 32)
    launch(trap("roll"), { range = 1, timed = false }, die)
    launch(trap("spin"), { range = 32, workgroup = 32 }, z, die, 100, 200, 1)
    launch(trap("roll"), { range = 1 }, die)
    expect(z, function() return 1 end)
  end,
}

benchmark {
  name = "non-temporal stores",
  case = function()
    local x = input("x", Float32, 16384, random(0, 1))
    local y = input("y", Float32, 16384, random(0, 1))
    local z = output("z", Float32, 16384)
    launch(trap("carry_over"), { range = 1024 }, z, x, y)
    expect(z, function(i) return 2 * x[i] + y[i] end)
  end,
}

benchmark {
  name = "a slower sort in place",
  case = function()
    local values = inout("values", Int32, 64 * 128, random(0, 1000000))
    launch(trap("sort_runs"), { range = 128, workgroup = 16 }, values, 64)
    verify(values, function(result)
      for i = 1, 64 * 128 - 1 do
        if i % 64 ~= 0 and result[i - 1] > result[i] then return false end
      end
      return true
    end)
  end,
}
