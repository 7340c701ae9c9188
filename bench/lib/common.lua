-- What several suites share.

local common = {}

common.TIMED_SIZES = { 64, 1024, 32768, 1048576 }

-- A list of extents as an axis value, named like "300x5000", with their product in `count`.
function common.shape(...)
  local shape = { name = table.concat({ ... }, "x"), count = 1, ... }
  for _, extent in ipairs(shape) do shape.count = shape.count * extent end
  return shape
end

-- A fill or expect function for the inclusive sums of term(0), term(1), ...
function common.running_sum(term)
  local sum
  return function(i)
    sum = (i == 0 and 0 or sum) + term(i)
    return sum
  end
end

return common
