-- The host's part of the two-pass kernels of kernels/sweep.h.

local sweep = {}

local GROUP, TILE, MAX_GROUPS = 256, 256 * 11, 2048

-- Launches a first pass over `source`. Returns the geometry for the second pass and the totals that it needs.
function sweep.first_pass(totals_kernel, sum_type, source, groups)
  groups = groups or math.min((source.count + TILE - 1) // TILE, MAX_GROUPS)
  local geometry = { range = groups * GROUP, workgroup = GROUP }
  local totals = scratch("totals", sum_type, groups)
  -- No group comes after a lone one, so its total is never read.
  if groups > 1 then launch(totals_kernel, geometry, totals, source, source.count) end
  return geometry, totals
end

return sweep
