-- A scalar work-group size pads the first dimension of a range, and the kernel has to mask the extra work-items.

local common = require "lib.common"
local shape = common.shape

local function write_indices(name, extents, workgroup, is_static)
  local k = kernel("../kernels/masked_index.cl", name, { defines = { WORKGROUP = is_static and workgroup } })
  local out = output("out", UInt32, extents.count)
  local range = { table.unpack(extents) }
  launch(k, { range = range, workgroup = workgroup }, out, range[1], range[2] or 1, range[3] or 1)
  expect(out, iota())
  throughput { bytes = extents.count * UInt32.size }
end

-- The price of the mask, on shapes that do not need it.
local EXACT_WORKGROUP = 64

local function timed(name, workgroup)
  benchmark {
    name = name,
    axes = { { mask = { "masked", "unmasked" } }, { n = common.TIMED_SIZES } },
    case = function(p)
      local width = math.min(p.n, 1024)
      write_indices(p.mask .. "_index", shape(width, p.n // width), workgroup, true)
    end,
  }
end

timed("masked_index/default")
timed("masked_index/static workgroup=(64,)", EXACT_WORKGROUP)

local PADDED = shape(300, 5000)

check {
  name = "masked_index/padded",
  axes = { { shape = {
    PADDED, shape(257, 3), shape(512, 3),
    shape(1000), shape(256), shape(65537),
    shape(300, 7, 5), shape(33, 17, 9),
    shape(1), shape(255), shape(3, 2), shape(1, 300), shape(2, 3, 4),
  } } },
  case = function(p) write_indices("masked_index", p.shape, 256) end,
}

check {
  name = "masked_index/padded in every dimension",
  case = function() write_indices("masked_index", shape(33, 17, 9), { 8, 4, 2 }) end,
}

check {
  name = "masked_index/control/no mask",
  case = function()
    write_indices("unmasked_index", PADDED, 256)
    -- The padding of the other rows lands on the next row, with the values that belong there.
    expect_fault("out-of-bounds", { buffer = "out", index = 1500000, count = 512 - 300 })
  end,
}

check {
  name = "masked_index/control/padded stride",
  case = function()
    write_indices("padded_stride_index", PADDED, 256)
    -- Row 2930 is the first to start past the end.
    expect_fault("out-of-bounds", { buffer = "out", index = 2930 * 512 })
    expect_fault("unwritten", { buffer = "out", index = 300, count = (5000 - 2930) * 300 })
  end,
}
