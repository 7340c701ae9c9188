-- Inclusive sums, a mask's running count, and x[mask]; and a scan that loses elements past 2^16.

local common = require "lib.common"
local sweep = require "lib.sweep"

local TYPES = { Int32, Int64, UInt64, Float32, Float64 }
local EXACT = { abs = 0 }
local UNTOUCHED = 0

-- Small whole numbers, whose sums are exact in any order up to 2^20 elements. The 64-bit integers get ones whose
-- sums need the upper half.
local function terms(type, n)
  if type.is_float then return input("x", type, n, function(i) return (i * 40503 >> 7) % 13 + 1 end) end
  return input("x", type, n, random(1, type.size == 8 and 1 << 40 or 1000))
end

-- Each takes `type` and `n`; optionally `groups`, `cooperative` (the GPU's way on any device) and `mask` (a fill).
local function kernel_of(file, name, p)
  return kernel("../kernels/" .. file, name, { defines = { T = p.type, COOPERATIVE = p.cooperative } })
end

local function scan(p)
  local file = p.file or "scan.cl"
  local x = terms(p.type, p.n)
  local sums = output("sums", p.type, p.n)
  local geometry, totals = sweep.first_pass(kernel_of(file, "scan_totals", p), p.type, x, p.groups)
  launch(kernel_of(file, p.kernel or "scan", p), geometry, sums, x, totals, p.n)
  expect(sums, common.running_sum(function(i) return x[i] end), EXACT)
  throughput { bytes = 2 * p.n * p.type.size }
end

local function count_mask(p)
  local mask = input("mask", UInt8, p.n, p.mask or random(0, 1))
  return mask, sweep.first_pass(kernel_of("mask.cl", "mask_totals", p), UInt32, mask, p.groups)
end

local function mask_positions(p)
  local mask, geometry, totals = count_mask(p)
  local positions = output("positions", p.type, p.n)
  launch(kernel_of("mask.cl", "mask_positions", p), geometry, positions, mask, totals, p.n)
  expect(positions, common.running_sum(function(i) return mask[i] == 0 and 0 or 1 end), EXACT)
  throughput { bytes = p.n * (1 + p.type.size) }
end

local function extract(p)
  local n = p.n
  local mask, geometry, totals = count_mask(p)
  local x = input("x", p.type, n, random(1, 1 << 30))
  local kept = inout("kept", p.type, n, UNTOUCHED)
  local count = output("count", UInt32, 1)
  launch(kernel_of("mask.cl", "extract", p), geometry, kept, count, x, mask, totals, n)
  local at
  expect(kept, function(i)
    at = i == 0 and 0 or at + 1
    while at < n and mask[at] == 0 do at = at + 1 end
    return at < n and x[at] or UNTOUCHED
  end, EXACT)
  expect(count, function()
    local selected = 0
    for i = 0, n - 1 do
      if mask[i] ~= 0 then selected = selected + 1 end
    end
    return selected
  end)
  throughput { bytes = n * (1 + 1.5 * p.type.size) }
end

local SIDES = {}
for side = 2, 264 do SIDES[#SIDES + 1] = side end
for _, side in ipairs { 273, 280, 509, 512 } do SIDES[#SIDES + 1] = side end

-- Around a vector and a tile; segments of several tiles; groups with nothing to do.
local LAYOUTS = {
  { name = "1", n = 1 },
  { name = "9", n = 9 },
  { name = "2816", n = 2816 },
  { name = "2817", n = 2817 },
  { name = "20000 in 3 groups", n = 20000, groups = 3 },
  { name = "3000 in 5 groups", n = 3000, groups = 5 },
  { name = "100000 in 33 groups", n = 100000, groups = 33 },
}
local STRATEGIES = { "native", "cooperative" }

local function family(name, case, timed_types)
  benchmark { name = name, axes = { { type = timed_types }, { n = common.TIMED_SIZES } }, case = case }
  check {
    name = name .. "/square",
    axes = { { type = TYPES }, { side = SIDES } },
    case = function(p) case { type = p.type, n = p.side * p.side } end,
  }
  check {
    name = name .. "/layout",
    axes = { { strategy = STRATEGIES }, { layout = LAYOUTS } },
    case = function(p)
      case { type = Int64, n = p.layout.n, groups = p.layout.groups, cooperative = p.strategy == "cooperative" }
    end,
  }
end

family("scan", scan, { Int32, Int64, Float32, Float64 })
family("mask_positions", mask_positions, { Int32 })
family("extract", extract, { Int32, Int64 })

check {
  name = "scan/past the cache",
  case = function() scan { type = Int64, n = (1 << 21) + 3 } end,
}

local MASKS = {
  { name = "all zeros", fill = 0 },
  { name = "all ones", fill = 1 },
  { name = "any byte", fill = random(0, 255) },
  { name = "sparse", fill = function(i) return i % 4001 == 7 and 1 or 0 end },
}

for name, case in pairs { mask_positions = mask_positions, extract = extract } do
  check {
    name = name .. "/mask",
    axes = { { strategy = STRATEGIES }, { mask = MASKS } },
    case = function(p)
      case { type = Int64, n = 10000, mask = p.mask.fill, cooperative = p.strategy == "cooperative" }
    end,
  }
end

-- Where the count left to store is a multiple of 2^16 or up to 3 above, a work-item stores too little.
local LOST = { [256] = { 0, 3 }, [257] = { 513, 515 }, [258] = { 1028, 1031 } }

local function by_fours(name, second_pass, lost_at)
  check {
    name = name,
    axes = { { side = { 255, 256, 257, 258 } } },
    case = function(p)
      local n = p.side * p.side
      scan { file = "scan_by_fours.cl", kernel = second_pass, type = Int32, n = n, groups = 16 }
      local lost = lost_at[p.side]
      if lost then expect_fault("unwritten", { buffer = "sums", index = lost[1], count = lost[2] - lost[1] + 1 }) end
    end,
  }
end

by_fours("scan/by fours", "scan_by_fours", {})
by_fours("scan/control/16-bit count", "scan_short_count", LOST)
