-- Runs the end of a log again with the scripts on disk and the same input, and compares the two.
local Baseline = require "wits.app.timeline.baseline"
local InputLog = require "wits.app.timeline.input_log"
local state_diff = require "wits.debug.state_diff"

local MOST_GHOSTS = 12

---@class wits.Difference
---@field step integer
---@field tick integer
---@field agent? integer none if only the world differs
---@field text string such as "tick 31: guard #2 is in 'chase', not 'patrol'"

---@class wits.Redo
---@field from integer the step that it started at
---@field summary string what the reload did
---@field difference? wits.Difference the first
---@field fault? { step: integer, problems: wits.Problem[] } the first step that had any
---@field before wits.Baseline of the old log
---@field after wits.Baseline
---@field ghosts integer[] the agents whose old ways are most worth showing
---@field private timeline wits.Timeline
---@field private old wits.InputLog
---@field private world_state? wits.WorldState of the new log, at the first difference
local Redo = {}
Redo.__index = Redo

---@private
function Redo:look()
  local connection = self.timeline.connection
  local step = connection.status.steps
  self.after:note(connection, self.world_state ~= nil) -- hashing adds half to the time
  if not self.world_state and self.after.hashes[step] ~= self.before.hashes[step] then
    self.world_state = connection:request("world_state")
  end
  local problems = connection:take_faults()
  if problems[1] and not self.fault then self.fault = { step = step, problems = problems } end
end

---@private
---@return wits.Problem? breakdown
function Redo:run_old_input()
  local timeline, entries = self.timeline, self.old.entries
  local position = self.old:arrival(self.from).count + 1
  repeat
    local step, input = timeline.connection.status.steps, {}
    while entries[position] and entries[position].step <= step do
      if InputLog.is_input(entries[position]) then
        table.insert(input, InputLog.event_of(entries[position]))
      end
      position = position + 1
    end
    local breakdown = timeline.live:extend(math.min(1, self.old.length - step), input)
    if breakdown then return breakdown end
    self:look()
  until step >= self.old.length
end

---Whether a new version of some file entered a log after a moment.
---@param log wits.InputLog
---@param moment wits.Moment
local function has_file(log, moment)
  for position = moment.count + 1, #log.entries do
    if log.entries[position].kind == "file" then return true end
  end
  return false
end

---From the very start it is a fresh load, so that an edit to `setup` counts too.
---@private
---@return wits.Problem?
function Redo:swap_scripts()
  local timeline, connection = self.timeline, self.timeline.connection
  if self.from == 0 then
    self.summary = "loaded afresh"
    return timeline.live:start(connection.settings)
  end
  local moment = self.old:arrival(self.from)
  timeline.player:seek(self.old, moment)
  timeline.player.log = self.old:branch(moment)
  self.after:note(connection)
  local summary, problem = timeline.live:reload()
  self.summary = summary or ""
  return problem
end

---A reload compares with the scripts of its own time, so it calls an undone edit no change.
---@private
function Redo:undoes_edits()
  local moment = self.old:arrival(self.from)
  return self.from > 0
    and has_file(self.old, moment)
    and not has_file(self.timeline.player.log, moment)
end

---@private
---@return wits.Difference
function Redo:find_difference()
  local player, connection, new = self.timeline.player, self.timeline.connection, self.world_state
  ---@cast new -nil
  local old = player:detour(function()
    player:seek(self.old, self.old:arrival(new.step))
    return connection:request("world_state")
  end)
  local text, agent = state_diff.difference(old, new)
  local faulted, faults = self.old.faults[new.step], player.log.faults[new.step]
  if faulted ~= faults then text = faults and "a script now faults" or "the fault is gone" end
  text = ("tick %d: %s"):format(new.tick, text)
  return { step = new.step, tick = new.tick, agent = agent, text = text }
end

---Picks the agents whose old paths are shown: those with a brain first, then the most displaced.
---@private
---@return integer[]
function Redo:choose_ghosts()
  local displaced, ghosts = self.before:displaced(self.after), { self.difference.agent }
  local function has_brain(id) return (self.world_state.agents[id] or {}).states ~= "" end
  table.sort(displaced, function(a, b)
    if has_brain(a.id) ~= has_brain(b.id) then return has_brain(a.id) end
    return a.distance > b.distance or a.distance == b.distance and a.id < b.id
  end)
  for _, agent in ipairs(displaced) do
    if #ghosts < MOST_GHOSTS and agent.id ~= ghosts[1] then table.insert(ghosts, agent.id) end
  end
  return ghosts
end

---Leaves the run at the end of the new log; or, if that fails, where it was.
---@param timeline wits.Timeline
---@param baseline wits.Baseline of its log, from the step to start at
---@return wits.Redo?
---@return wits.Problem?
function Redo.run(timeline, baseline)
  local player, connection = timeline.player, timeline.connection
  local old, moment = player.log, player:moment()
  local self =
    { timeline = timeline, old = old, from = baseline.from, before = baseline, ghosts = {} }
  self.after = Baseline.new(baseline.from)
  setmetatable(self, Redo)
  local _ <close> = connection:mute()
  player:checkpoint()
  baseline:complete(player, connection)
  connection:take_faults()

  local problem = self:swap_scripts()
  local tick = connection.status.ticks
  if not problem then
    self:look()
    problem = self:run_old_input()
  end
  if problem then
    player:seek(old, moment)
    return nil, problem
  end
  if self:undoes_edits() then self.summary = ("back to the scripts of tick %d"):format(tick) end
  if self.world_state then
    self.difference = self:find_difference()
    self.ghosts = self:choose_ghosts()
  end
  self.old, self.world_state = nil, nil
  return self
end

return Redo
