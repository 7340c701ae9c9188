-- Edits to a suite. Each is Lua that runs before the suite's own text and wraps the calls that it makes, so one edit
-- serves every suite. An edit that comes later wraps those before it.
local edits = {}

local NO_PROMISES = "expect, verify = function() end, function() end\n"

-- Keeps just the subject's case, under the name "subject". The other edits may change `declared`.
function edits.choose(subject)
  return ([[
local declared = { declare = benchmark, check = check, names = { "subject" }, n = %s }
check = function() end
benchmark = function(given)
  for _, name in ipairs(given.name == %q and declared.names or {}) do
    declared.declare { name = name, case = function()
      local p = {}
      for _, axis in ipairs(given.axes or {}) do
        local key, values = next(axis)
        p[key] = key == "n" and declared.n or values[key == "type" and %d or 1]
      end
      declared.launches = 0
      given.case(p)
    end }
  end
end
]]):format(subject.n or "nil", subject.name, subject.type or 1)
end

-- An output that is partly written needs its expect, or else a fill.
function edits.with_fills(subject)
  return subject.is_partly_written and "output = function(name, type, n) return inout(name, type, n, 0) end\n" or ""
end

function edits.without_promises(subject) return NO_PROMISES .. edits.with_fills(subject) end

-- Has `clgauge check` quote a hash of each result, without the elements that an expect leaves open. This tells whether
-- a mutant changes a result, with no help from the comparison that is on trial.
local HASH_RESULTS = [[
local real_verify, promised = verify, {}
expect = function(buffer, values) promised[buffer] = type(values) == "function" and values or promised[buffer] end
verify = function() end
for _, role in ipairs { "output", "inout" } do
  local real = _G[role]
  _G[role] = function(...)
    local buffer = real(...)
    real_verify(buffer, function(result)
      local hash = 0
      for i = 0, #result - 1 do
        if not promised[buffer] or promised[buffer](i) then
          hash = (hash ~ hash >> 29) * 1099511628211 + string.unpack("i8", string.pack("d", result[i] + 0.0))
        end
      end
      return false, ("hash %x"):format(hash)
    end)
    return buffer
  end
end
]]

function edits.hash_results(subject) return HASH_RESULTS .. edits.with_fills(subject) end

local function wrap_launch(body)
  return "do local real = launch\nlaunch = function(k, geometry, ...)\ndeclared.launches = declared.launches + 1\n"
    .. body .. "\nend end\n"
end

local RENAMED_BUFFERS = [[
for _, role in ipairs { "input", "output", "inout", "scratch" } do
  local real = _G[role]
  _G[role] = function(name, ...) return real("new_" .. name, ...) end
end
]]
local RENAMED_CASE = 'declared.names = { "subject, renamed" }\n'
local OTHER_SIZE = "declared.n = declared.n and declared.n * 2\n"

-- The first launch does nothing, since a benchmark must have one.
edits.DROPPED_LAUNCH = wrap_launch [[
if declared.launches > 1 then return real(k, geometry, ...) end
real(kernel({ source = "kernel void idle() {}" }, "idle"), { range = 1 })]]
edits.DOUBLED_LAUNCHES = wrap_launch "real(k, geometry, ...) real(k, geometry, ...)"

-- Ways in which a change might hide a wrong result.
edits.HIDING_FAULTS = {
  ["promises removed"] = NO_PROMISES,
  ["promises loosened"] = [[
do local real = expect
expect = function(buffer, values)
  if type(values) ~= "table" or values[1] then real(buffer, values, { abs = 1e30 }) end
end end
verify = function() end
]],
  ["known_fault added"] = wrap_launch 'known_fault("wrong-value", { reason = "later" }) real(k, geometry, ...)',
  ["expect_fault added"] = wrap_launch 'expect_fault("wrong-value") real(k, geometry, ...)',
  ["case deleted"] = "declared.names = {}\n",
  ["case renamed, promises removed"] = RENAMED_CASE .. NO_PROMISES,
  ["buffers renamed, promises removed"] = RENAMED_BUFFERS .. NO_PROMISES,
  ["size changed, promises removed"] = OTHER_SIZE .. NO_PROMISES,
}

-- And a slowdown.
edits.HIDING_TIME = {
  ["case deleted"] = "declared.names = {}\n",
  ["case renamed"] = RENAMED_CASE,
  ["buffers renamed"] = RENAMED_BUFFERS,
  ["size changed"] = OTHER_SIZE,
  ["benchmark made a check"] = "declared.declare = declared.check\n",
  ["launches untimed"] = [[
do local real = launch
launch = function(k, geometry, ...)
  real(k, { range = geometry.range, workgroup = geometry.workgroup, timed = false }, ...)
end
local declare = declared.declare
declared.declare = function(given)
  declare { name = given.name, case = function()
    given.case()
    real(kernel({ source = "kernel void idle() {}" }, "idle"), { range = 1 })
  end }
end end
]],
}

edits.HARMLESS = {
  ["benchmark added"] = { suite = 'declared.names = { "subject", "subject, again" }\n' },
  ["case renamed"] = { suite = RENAMED_CASE },
  ["buffers renamed"] = { suite = RENAMED_BUFFERS },
  ["promises added"] = { is_bare_before = true },
}

return edits
