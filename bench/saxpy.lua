-- z = a * x + y, with the work-group size left to the runtime and fixed at compile time.

local A = 2
local SIZES = { 64, 256, 512, 1024, 2048, 4096, 16384, 32768, 65536, 262144, 1048576 }

local function saxpy(name, workgroup)
  benchmark {
    name = name,
    axes = {
      { type = { Float32, Float64 } },
      { n = SIZES },
    },
    case = function(p)
      local k = kernel("../kernels/saxpy.cl", "saxpy", { defines = { T = p.type, WORKGROUP = workgroup } })
      local x = input("x", p.type, p.n, random(0, 1))
      local y = input("y", p.type, p.n, random(0, 1))
      local z = output("z", p.type, p.n)
      launch(k, { range = p.n, workgroup = workgroup }, z, A, x, y, p.n)
      expect(z, function(i) return A * x[i] + y[i] end)
      throughput { bytes = 3 * p.n * p.type.size, flops = 2 * p.n }
    end,
  }
end

saxpy("saxpy/default")
saxpy("saxpy/static workgroup=(1024,)", 1024)
