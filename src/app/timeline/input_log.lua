-- All of a run's input, in order, which is enough to run it again.
-- Time is counted in steps, which unlike ticks go on under `world:pause`.

---It entered the run after `step` steps. docs/recording-format.md has the fields of each kind.
---@class wits.Entry
---@field kind "file"|"start"|"key"|"pointer"|"edit"|"host"|"overrun"|"reload"|"hash"
---@field step integer
---@field [string] any

---A point in a log: after `step` steps and the first `count` entries, of which `last` is the last.
---@class wits.Moment
---@field step integer
---@field count integer
---@field last wits.Entry

---@class wits.InputLog
---@field settings wits.SceneSettings
---@field entries wits.Entry[]
---@field length integer steps
---@field start integer the position of the "start" entry
---@field reloads integer[] their steps
---@field held table<string, true> keys that are down at its end
---@field faults table<integer, true> by step, as far as it has been run
---@field private versions table<string, integer[]> the positions of each path's "file" entries
---@field private pauses { tick: integer, lag: integer }[] after `tick`, steps lead ticks by `lag`
local InputLog = {}
InputLog.__index = InputLog

local PLAYED = { key = true, pointer = true, edit = true, host = true }

---@param settings wits.SceneSettings
---@return wits.InputLog
function InputLog.new(settings)
  local self = { settings = settings, entries = {}, length = 0, held = {}, versions = {} }
  self.reloads, self.faults, self.pauses = {}, {}, { { tick = -1, lag = 0 } }
  return setmetatable(self, InputLog)
end

---Whether it is the user's or the host's doing, rather than the scripts' or the clock's.
---@param entry wits.Entry
---@return boolean
function InputLog.is_input(entry) return PLAYED[entry.kind] or false end

---@param entry wits.Entry input, or an overrun
---@return wits.InputEvent
function InputLog.event_of(entry)
  if entry.kind == "overrun" then return { overrun = entry } end
  return entry.edit or entry --[[@as wits.InputEvent]]
end

---@param event wits.InputEvent
---@param step integer
---@return wits.Entry
function InputLog.entry_of(event, step)
  if event.overrun then return event.overrun end
  if event.bytes then return { step = step, kind = "host", bytes = event.bytes } end
  if event.edit then return { step = step, kind = "edit", edit = event } end
  if event.key then return { step = step, kind = "key", key = event.key, down = event.down } end
  return { step = step, kind = "pointer", x = event.x, y = event.y, down = event.down }
end

---@param entry wits.Entry
function InputLog:add(entry)
  local position = #self.entries + 1
  self.entries[position], self.length = entry, math.max(self.length, entry.step)
  if entry.kind == "file" then
    self.versions[entry.path] = self.versions[entry.path] or {}
    table.insert(self.versions[entry.path], position)
  elseif entry.kind == "key" then
    self.held[entry.key] = entry.down or nil
  elseif entry.kind == "reload" then
    table.insert(self.reloads, entry.step)
  elseif entry.kind == "start" then
    self.start = position
  end
end

---A file as the run knew it after `count` entries.
---@param path string
---@param count integer
---@return wits.Entry?
function InputLog:file(path, count)
  local positions = self.versions[path] or {}
  for i = #positions, 1, -1 do
    if positions[i] <= count then return self.entries[positions[i]] end
  end
end

---@param step integer
---@param count integer
---@return wits.Moment
function InputLog:moment(step, count)
  local last = self.entries[count]
  return { step = step, count = count, last = last }
end

---The moment when the run had just made that many steps.
---@param step integer
---@return wits.Moment
function InputLog:arrival(step)
  local low, high = self.start, #self.entries
  while low < high do
    local middle = (low + high + 1) // 2
    if self.entries[middle].step < step then
      low = middle
    else
      high = middle - 1
    end
  end
  return self:moment(step, low)
end

---@return wits.Moment
function InputLog:ending() return self:moment(self.length, #self.entries) end

---Logs that branched from one another share their entries, and so their moments, up to there.
---@param moment wits.Moment
---@return boolean
function InputLog:passes(moment)
  local following = self.entries[moment.count + 1]
  return self.entries[moment.count] == moment.last
    and moment.step <= (following and following.step or self.length)
end

---A new log that is the same up to a moment, and ends there.
---@param moment wits.Moment
---@return wits.InputLog
function InputLog:branch(moment)
  local branch = InputLog.new(self.settings)
  for position = 1, moment.count do
    branch:add(self.entries[position])
  end
  branch.length = moment.step
  for step in pairs(self.faults) do
    branch.faults[step] = step <= moment.step or nil
  end
  for i, pause in ipairs(self.pauses) do
    if pause.tick + pause.lag <= moment.step then
      branch.pauses[i] = { tick = pause.tick, lag = pause.lag }
    end
  end
  return branch
end

---Learns of faults and pauses from a stretch of running.
---@param before wits.RunStatus
---@param after wits.RunStatus
function InputLog:note_progress(before, after)
  if after.faults[1] then self.faults[after.steps] = true end
  local latest, lag = self.pauses[#self.pauses], after.steps - after.ticks
  if after.steps == 0 then self.pauses[1].lag = lag end -- a run from a save starts at a later tick
  if lag <= latest.lag then return end
  local tick = after.paused and after.ticks or before.ticks
  self.pauses[#self.pauses + (tick == latest.tick and 0 or 1)] = { tick = tick, lag = lag }
end

---@param tick integer
---@return integer step in which that tick ran
function InputLog:step_of(tick)
  local i = #self.pauses
  while self.pauses[i].tick >= tick do
    i = i - 1
  end
  return tick + self.pauses[i].lag
end

---@param step integer
---@return integer tick that the clock shows after it, going by the pauses that have been played
function InputLog:tick_of(step)
  local pauses, i = self.pauses, #self.pauses
  while i > 1 and pauses[i].tick + pauses[i - 1].lag > step do
    i = i - 1
  end
  return math.max(pauses[i].tick, step - pauses[i].lag)
end

return InputLog
