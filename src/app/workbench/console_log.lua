-- The lines of the console: the run's own, among the viewer's news and faults.

local KEPT = 500

---@class wits.Logbook
---@field lines wits.LogLine[]
---@field private known integer how many of the run's lines it has had
local Logbook = {}
Logbook.__index = Logbook

---@return wits.Logbook
function Logbook.new() return setmetatable({ lines = {}, known = 0 }, Logbook) end

---@param line wits.LogLine
function Logbook:add(line)
  table.insert(self.lines, line)
  if #self.lines > KEPT then table.remove(self.lines, 1) end
end

---The run has started again. What the last one said stays.
function Logbook:turn_page()
  self.known = 0
  for _, line in ipairs(self.lines) do
    line.number = nil
  end
end

---Takes the run's new lines, or drops those that it has gone back past.
---@param viewer wits.Viewer
---@return string? error the latest among them
function Logbook:catch_up(viewer)
  local fresh, problem = viewer:ask("transcript", self.known) or { count = self.known }, nil
  for i = fresh.count < self.known and #self.lines or 0, 1, -1 do
    if (self.lines[i].number or 0) > fresh.count then table.remove(self.lines, i) end
  end
  self.known = fresh.count
  for _, line in ipairs(fresh) do
    self:add(line)
    if line.kind == "error" then problem = line.text end
  end
  return problem
end

return Logbook
