-- A bar on standard error, if that is a terminal. It needs no control code but the carriage return.
local system = require "wits.os.system"
local terminal = require "wits.app.cli.terminal"

local BAR, LINE = 24, 79 -- columns
local INTERVAL = 0.1 -- seconds

---@class wits.ProgressBar
---@field private total integer
---@field private began number
---@field private due number
---@field private done integer
---@field private faults integer
---@field private finish? number when the last run should end
local Progress = {}
Progress.__index = Progress

---@param total integer
---@return wits.ProgressBar
function Progress.new(total)
  local self = { total = total, began = system.clock(), done = 0, faults = 0 }
  self.due = terminal.is_live(io.stderr) and 0 or math.huge
  return setmetatable(self, Progress)
end

---@param seconds number
---@return string
local function duration(seconds)
  local whole = math.ceil(seconds)
  if whole < 60 then return ("%d s"):format(whole) end
  if whole < 3600 then return ("%d min %d s"):format(whole // 60, whole % 60) end
  return ("%d h %d min"):format(whole // 3600, whole // 60 % 60)
end

---@param row wits.Row
function Progress:count(row)
  self.done, self.faults = self.done + 1, self.faults + (row.fault and 1 or 0)
  self.finish = self.began + (system.clock() - self.began) * self.total / self.done
end

---@return boolean
function Progress:is_due() return system.clock() >= self.due end

---@param share number of the work that is done
---@param text string
function Progress:draw(share, text)
  self.due, text = system.clock() + INTERVAL, text:sub(1, LINE - BAR - 1)
  local filled = math.floor(BAR * math.min(share, 1))
  local bar = terminal.paint(io.stderr, "green", ("█"):rep(filled))
  local padding = (" "):rep(LINE - BAR - 1 - #text)
  io.stderr:write "\r"
  terminal.write(io.stderr, bar, ("░"):rep(BAR - filled), " ", text, padding)
end

function Progress:show()
  if not self:is_due() then return end
  local left = self.finish and math.max(self.finish - system.clock(), 0)
  local text = ("%d/%d"):format(self.done, self.total)
    .. (left and (", %s left"):format(duration(left)) or "")
    .. (self.faults > 0 and (", %d faulted"):format(self.faults) or "")
  self:draw(self.done / self.total, text)
end

function Progress:__close()
  if self.due < math.huge then io.stderr:write("\r" .. (" "):rep(LINE) .. "\r") end
end

return Progress
