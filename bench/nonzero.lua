-- The coordinates of a mask's nonzero elements, from its running sum and from the mask itself.

local common = require "lib.common"
local sweep = require "lib.sweep"
local shape = common.shape

-- A mask has `at(i)`, which is 0 or 1, and `count(n)`, the sum of the first n. The count is a formula so that
-- the output can have its exact size without a pass over the mask.
local ZEROS = { name = "all zeros", at = function() return 0 end, count = function() return 0 end }
local ONES = { name = "all ones", at = function() return 1 end, count = function(n) return n end }

local PERIOD = 1009
local counts = { [0] = 0 }
for i = 1, PERIOD do counts[i] = counts[i - 1] + math.random(0, 1) end
local MIXED = {
  name = "mixed",
  at = function(i) return counts[i % PERIOD + 1] - counts[i % PERIOD] end,
  count = function(n) return n // PERIOD * counts[PERIOD] + counts[n % PERIOD] end,
}

local function launch_nonzero(name, coordinates, sums, extents)
  local extents_buffer = input("shape", UInt32, #extents, { table.unpack(extents) })
  launch(kernel("../kernels/nonzero.cl", name), { range = extents.count, workgroup = 256 },
    coordinates, sums, extents_buffer, #extents, extents.count)
end

local function expected_coordinates(mask, extents)
  local dimensions, strides, stride = #extents, {}, 1
  for d = dimensions, 1, -1 do
    strides[d], stride = stride, stride * extents[d]
  end
  local element
  return function(i)
    local d = i % dimensions + 1
    if d == 1 then
      element = i == 0 and 0 or element + 1
      while mask.at(element) == 0 do element = element + 1 end
    end
    return element // strides[d] % extents[d]
  end
end

local function find(name, sums, mask, extents)
  local count = mask.count(extents.count) * #extents
  -- A buffer cannot be empty, so where there is nothing to write it is one that must stay as it is.
  local coordinates = count > 0 and output("coordinates", UInt32, count) or input("coordinates", UInt32, 4, 99)
  launch_nonzero(name, coordinates, sums, extents)
  if count > 0 then expect(coordinates, expected_coordinates(mask, extents)) end
end

local function from_sums(mask, extents, name)
  local sums = input("sums", UInt32, extents.count, function(i) return mask.count(i + 1) end)
  find(name or "nonzero", sums, mask, extents)
end

local function from_mask(mask, extents)
  local function mask_kernel(name) return kernel("../kernels/mask.cl", name, { defines = { T = Int32 } }) end
  local n = extents.count
  local flags = input("mask", UInt8, n, mask.at)
  local sums = scratch("sums", Int32, n)
  local geometry, totals = sweep.first_pass(mask_kernel("mask_totals"), UInt32, flags)
  launch(mask_kernel("mask_positions"), geometry, sums, flags, totals, n)
  find("nonzero", sums, mask, extents)
end

check {
  name = "nonzero/example",
  case = function()
    local coordinates = output("coordinates", UInt32, 6)
    launch_nonzero("nonzero", coordinates, input("sums", UInt32, 6, { 1, 1, 1, 2, 2, 3 }), shape(2, 3))
    expect(coordinates, { 0, 0, 1, 0, 1, 2 })
  end,
}

local SHAPES = { shape(1), shape(256), shape(257), shape(100, 90), shape(7, 11, 13), shape(3, 5, 17, 19) }

local function family(name, case)
  benchmark {
    name = name,
    axes = { { n = common.TIMED_SIZES } },
    case = function(p) case(MIXED, shape(p.n // 32, 32)) end,
  }
  check {
    name = name,
    axes = { { mask = { MIXED, ZEROS, ONES } }, { shape = SHAPES } },
    case = function(p) case(p.mask, p.shape) end,
  }
end

family("nonzero/from sums", from_sums)
family("nonzero/from mask", from_mask)

check {
  name = "nonzero/control/no barrier",
  case = function()
    from_sums(MIXED, shape(100, 90), "nonzero_no_barrier")
    expect_fault("race")
  end,
}

check {
  name = "nonzero/control/no halo",
  case = function()
    from_sums(ONES, shape(32, 32), "nonzero_no_halo")
    -- Both coordinates of the first element of each of the 4 groups.
    expect_fault("unwritten", { buffer = "coordinates", index = 0, count = 2 * 4 })
  end,
}
