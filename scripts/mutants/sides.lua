-- Writes a subject's two sides into a folder, and asks clgauge about them.
local suite_edits = require "suite_edits"

local Sides = {}
Sides.__index = Sides

local function quote(text) return "'" .. text:gsub("'", [['\'']]) .. "'" end

local function shell(format, ...)
  local words = { ... }
  for i, word in ipairs(words) do words[i] = quote(word) end
  local pipe <close> = assert(io.popen(format:format(table.unpack(words))))
  return pipe:read "a"
end

local function read(path)
  local file <close> = assert(io.open(path))
  return file:read "a"
end

local function write(path, text)
  local file <close> = assert(io.open(path, "w"))
  assert(file:write(text))
end

-- A subject with a `file` is a kernel from elsewhere, which comes with the rest of its folder.
function Sides.new(project, folder, subject)
  shell("cd %s && rm -rf base head && mkdir base", folder)
  if subject.file then
    shell('cp -r "$(dirname %s)" %s/base/kernels', subject.file, folder)
    shell("cd %s/base && clgauge init %s >/dev/null 2>&1", folder, subject.source)
  else
    shell("cd %s && cp -r examples bench kernels %s/base", project, folder)
  end
  shell("cd %s && cp -r base head", folder)
  return setmetatable({
    folder = folder,
    subject = subject,
    source = read(folder .. "/base/" .. subject.source),
    suite = read(folder .. "/base/" .. subject.suite),
  }, Sides)
end

-- A version has a `source` and an edit to the `suite`; either may be missing.
function Sides:write(side, version)
  local root = self.folder .. "/" .. side .. "/"
  write(root .. self.subject.source, version.source or self.source)
  write(root .. self.subject.suite, suite_edits.choose(self.subject) .. (version.suite or "") .. self.suite)
end

-- A mutant may loop for ever, hence the short timeout.
function Sides:ask(command, query)
  return shell("cd %s && " .. command .. " --suite %s --timeout 10 --format json | jq -j %s",
    self.folder, self.subject.suite, query)
end

-- The hashes of the version's results, and the kinds of its other faults.
function Sides:observe(version)
  local suite = suite_edits.hash_results(self.subject) .. (version.suite or "")
  self:write("head", { source = version.source, suite = suite })
  local found = self:ask("cd head && clgauge check 2>/dev/null",
    '[.checks[].faults[] | (.message | capture("hash (?<hash>[0-9a-f]+)").hash) // ("!" + .kind)] | join(" ")')
  return found:gsub(" ?!%S+", ""), found:match "!(%S+)"
end

-- The conclusion, and what led to it. With `subject_only`, time_to_load is left out.
function Sides:compare(base, head, subject_only)
  self:write("base", base)
  self:write("head", head)
  local answer = self:ask("clgauge compare ./base ./head --db runs.db" .. (subject_only and " --filter subject" or ""), [[
    [.conclusion, (.doubts[] | "\(.name): \(.message)"), (.rows[] | "\(.name) \(.verdict) at \(.ratio)"),
     (.checks[].faults[] | .message | split("\n")[0])] | join("; ")]])
  return assert(answer:match "^%a+", "the comparison failed"), answer
end

return Sides
