-- The body of scripts/benchmark-mutants. Its arguments are the project, an empty folder, and the user's.
local kernel_edits = require "kernel_edits"
local suite_edits = require "suite_edits"
local Sides = require "sides"

local project, folder, most = arg[1], arg[2], math.tointeger(arg[3]) or math.maxinteger

-- The lines of the table. `wrong` is the conclusion that none of them may have.
local CHANGED = { title = "a mutant that changes a result, with `expect` or `verify`", wrong = "pass" }
local CHANGED_BARE = { title = "the same, without them", wrong = "pass" }
local HIDDEN_FAULT = { title = "such a mutant, and an edit to the suite that hides it", wrong = "pass" }
local SLOWED = { title = "at least twice the work", wrong = "pass" }
local HIDDEN_TIME = { title = "the same, and an edit to the suite that hides it", wrong = "pass" }
local STRAY = { title = "a mutant that keeps the results, but has another fault", wrong = "pass" }
local EQUIVALENT = { title = "a mutant that keeps the results, and may change the time" }
local REWRITTEN = { title = "a rewritten kernel", wrong = "fail", is_harmless = true }
local RECOMPILED = { title = "a rewritten kernel that is slower, and faster with the sides swapped" }
local HARMLESS = { title = "a harmless edit to the suite", wrong = "fail", is_harmless = true }
local LINES =
  { CHANGED, CHANGED_BARE, HIDDEN_FAULT, SLOWED, HIDDEN_TIME, STRAY, EQUIVALENT, REWRITTEN, RECOMPILED, HARMLESS }

local any_wrong = false

-- A harmless change gets the whole table, since each further row is a further chance to go wrong.
local function try(sides, line, what, base, head)
  local conclusion, account = sides:compare(base, head, not line.is_harmless)
  -- A compiler may well make slower code of a mere rewrite.
  if line == REWRITTEN and account:find "subject slower" then
    line = select(2, sides:compare(head, base, true)):find "subject faster" and RECOMPILED or line
  end
  line[conclusion] = (line[conclusion] or 0) + 1
  any_wrong = any_wrong or conclusion == line.wrong
  if conclusion == line.wrong or (conclusion ~= "pass" and (line.is_harmless or not line.wrong)) then
    io.stderr:write(("%s%s, %s (%s): %s\n"):format(conclusion == line.wrong and "WRONG: " or "", sides.subject.name,
      what, line.title, account))
  end
end

-- Iterates over at most `count` of the edits. Each call goes on where the last one stopped, so all get their turn.
local turns = {}
local function some_of(edits, count)
  local names, taken = {}, 0
  for name in pairs(edits) do names[#names + 1] = name end
  table.sort(names)
  return function()
    taken = taken + 1
    if taken > math.min(count, #names) then return end
    turns[edits] = (turns[edits] or 0) % #names + 1
    return names[turns[edits]], edits[names[turns[edits]]]
  end
end

-- Gives the source of a mutant whose only fault is a wrong result. Those that do not compile are left out.
local function try_mutants(sides)
  local subject, bare = sides.subject, suite_edits.without_promises(sides.subject)
  local original, fault = sides:observe {}
  assert(original ~= "" and not fault, subject.name .. " does not pass its own checks")
  local mutants = kernel_edits.mutants(sides.source, subject.stop, most)
  mutants[#mutants + 1] = { what = "first launch dropped", suite = suite_edits.DROPPED_LAUNCH }
  local merely_wrong
  for _, mutant in ipairs(mutants) do
    local hashes, other_fault = sides:observe(mutant)
    local is_changed = hashes ~= original
    if other_fault ~= "build" then
      try(sides, is_changed and (subject.file and CHANGED_BARE or CHANGED) or other_fault and STRAY or EQUIVALENT,
        mutant.what, {}, mutant)
      if is_changed and not subject.file then
        try(sides, CHANGED_BARE, mutant.what, { suite = bare },
          { source = mutant.source, suite = bare .. (mutant.suite or "") })
      end
      merely_wrong = merely_wrong or (is_changed and not other_fault and mutant.source)
    end
  end
  return merely_wrong
end

local function try_subject(subject)
  local sides = Sides.new(project, folder, subject)
  local bare = suite_edits.without_promises(subject)
  local wrong = try_mutants(sides)
  for what, edit in some_of(suite_edits.HIDING_FAULTS, wrong and most or 0) do
    try(sides, HIDDEN_FAULT, what, {}, { source = wrong, suite = edit })
  end

  local slowed = kernel_edits.slowed(sides.source)
  try(sides, SLOWED, "every launch twice", {}, { suite = suite_edits.DOUBLED_LAUNCHES })
  try(sides, SLOWED, "a loop added", {}, { source = slowed })
  for what, edit in some_of(suite_edits.HIDING_TIME, most // 2) do
    try(sides, HIDDEN_TIME, what, {}, { source = slowed, suite = edit })
  end

  for i, rewrite in ipairs(kernel_edits.rewrites(sides.source, subject.stop, most // 2)) do
    local suite = i % 2 == 0 and bare or nil
    try(sides, REWRITTEN, rewrite.what, { suite = suite }, { source = rewrite.source, suite = suite })
  end
  for what, edit in some_of(suite_edits.HARMLESS, most // 2) do
    local fills = suite_edits.with_fills(subject)
    try(sides, HARMLESS, what, { suite = edit.is_bare_before and bare or fills }, { suite = fills .. (edit.suite or "") })
  end
end

local function find_subject(word)
  local file, name = word:match "^(.*%.cl):(.*)$"
  if file then
    local stem = file:match "([^/]*)%.cl$"
    return { name = name, file = file, source = "kernels/" .. stem .. ".cl", suite = "bench/" .. stem .. ".lua" }
  end
  for _, subject in ipairs(require "subjects") do
    if subject.name == word then return subject end
  end
  error("scripts/mutants/subjects.lua has no subject named " .. word, 0)
end

local subjects = #arg > 3 and {} or require "subjects"
for i = 4, #arg do subjects[#subjects + 1] = find_subject(arg[i]) end
for _, subject in ipairs(subjects) do
  local ok, problem = pcall(try_subject, subject)
  if not ok then io.stderr:write("WRONG: ", subject.name, ": ", problem, "\n") end
  any_wrong = any_wrong or not ok
end

print "| change | must not be | `pass` | `review` | `fail` |"
print "| :-- | :-- | --: | --: | --: |"
for _, line in ipairs(LINES) do
  print(("| %s | %s | %d | %d | %d |"):format(line.title, line.wrong and "`" .. line.wrong .. "`" or "",
    line.pass or 0, line.review or 0, line.fail or 0))
end
os.exit(not any_wrong)
