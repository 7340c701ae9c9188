-- Edits to a kernel's source. Each rule is a kind, a Lua pattern, and what replaces one match of it.
local edits = {}

local MUTATIONS = {
  { "operator", " %+ ", " - " },
  { "operator", " %- ", " + " },
  { "operator", "([%w%])]) %* ", "%1 + " },
  { "operator", " / ", " * " },
  { "operator", " %+= ", " -= " },
  { "operator", "&&", "||" },
  { "operator", "||", "&&" },
  { "operator", "==", "!=" },
  { "operator", "min%(", "max(" },
  { "bound", " < ", " <= " },
  { "bound", " < ", " + 1 < " },
  { "bound", " <= ", " < " },
  { "bound", " > ", " >= " },
  { "bound", " >= ", " > " },
  { "constant", "%f[%w_.]%d+%f[^%w_.]", function(number) return tonumber(number) + 1 end },
  { "constant", "%f[%w_.]%d+%.%d+", function(number) return ("%f"):format(number * 1.001) end },
  { "dropped barrier", "barrier%b();", ";" },
  { "dropped store", "(\n%s*)[%w_]+%b[][][%w]* %+?= [^;]*;", "%1;" },
}

-- The operands of a swapped comparison are single words, between delimiters that bind less tightly.
local REWRITES = {
  { "rewrite", "([(;=] ?)([%w_]+) < ([%w_]+)( ?[);&])", "%1%3 > %2%4" },
  { "rewrite", "([(;=] ?)([%w_]+) >= ([%w_]+)( ?[);&])", "%1%3 <= %2%4" },
  { "rewrite", "; ([%w_]+)%+%+%)", "; ++%1)" },
  { "rewrite", "(\n%s*)([%w_]+) %+= ([^;]*);", "%1%2 = %2 + (%3);" },
  { "rewrite", "(\n%s*[%w_]+%b[]) = ([^;]*);", "%1 = (%2);" },
  { "rewrite", "= ([%w_]+) %* ([%w_]+%b[]) ", "= %2 * %1 " },
  { "rewrite", "get_global_id%(0%)", "(get_global_id(0) + 0)" },
  { "rewrite", "%f[%w_]uint ", "unsigned int " },
}

local function blank(text) return (text:gsub("[^\n]", " ")) end

-- The source with spaces for all that is not to be edited, so that positions stay as they are.
local function editable(source, stop)
  local code = source:sub(1, stop and source:find(stop, 1, true) - 1)
  return (code:gsub("/%*.-%*/", blank):gsub("//[^\n]*", blank):gsub("\n%s*#[^\n]*", blank))
end

-- Every edit that the rules allow or, where those are more than `most`, an even spread of them.
local function apply(rules, source, stop, most)
  local code, all = editable(source, stop), {}
  for _, rule in ipairs(rules) do
    local kind, pattern, replacement = table.unpack(rule)
    local first, last = code:find(pattern)
    while first do
      local new = code:sub(first, last):gsub(pattern, replacement, 1)
      local line = select(2, source:sub(1, last):gsub("\n", "")) + 1
      all[#all + 1] = {
        kind = kind,
        what = ("line %d, %q to %q"):format(line, code:sub(first, last):gsub("%s+", " "), (new:gsub("%s+", " "))),
        source = source:sub(1, first - 1) .. new .. source:sub(last + 1),
      }
      first, last = code:find(pattern, last + 1)
    end
  end
  local count, chosen = math.min(most, #all), {}
  for i = 1, count do chosen[i] = all[(2 * i - 1) * #all // (2 * count) + 1] end
  return chosen
end

function edits.mutants(source, stop, most) return apply(MUTATIONS, source, stop, most) end

function edits.rewrites(source, stop, most) return apply(REWRITES, source, stop, most) end

-- Each work-item also counts to 1000 in memory, which takes far longer than all its own work.
function edits.slowed(source)
  local code = editable(source)
  local before = code:sub(1, (code:find("get_%a+_id"))):match(".*[;{}]()")
  return source:sub(1, before - 1) .. " for (volatile int spin = 0; spin < 1000; spin++);" .. source:sub(before)
end

return edits
