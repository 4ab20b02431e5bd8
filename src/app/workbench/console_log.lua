-- The lines of the console: the run's own, among the workbench's news and faults.

local KEPT = 500

---@class wits.ConsoleLog
---@field lines wits.LogLine[]
---@field private known integer how many of the run's lines it has had
local ConsoleLog = {}
ConsoleLog.__index = ConsoleLog

---@return wits.ConsoleLog
function ConsoleLog.new() return setmetatable({ lines = {}, known = 0 }, ConsoleLog) end

---@param line wits.LogLine
function ConsoleLog:add(line)
  table.insert(self.lines, line)
  if #self.lines > KEPT then table.remove(self.lines, 1) end
end

---The run has started again. What the last one said stays.
function ConsoleLog:start_run()
  self.known = 0
  for _, line in ipairs(self.lines) do
    line.number = nil
  end
end

---Takes the run's new lines, or drops those that it has gone back past.
---@param workbench wits.Workbench
---@return string? error the latest among them
function ConsoleLog:catch_up(workbench)
  local fresh, problem = workbench:ask("transcript", self.known) or { count = self.known }, nil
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

return ConsoleLog
