-- Runs the end of a take again with the scripts on disk and the same input, and compares the two.
local Track = require "wits.app.timeline.baseline"
local Take = require "wits.app.timeline.input_log"
local census = require "wits.debug.state_diff"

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
---@field before wits.Track of the old take
---@field after wits.Track
---@field ghosts integer[] the agents whose old ways are most worth showing
---@field private timeline wits.Timeline
---@field private old wits.Take
---@field private census? wits.Census of the new take, at the first difference
local Redo = {}
Redo.__index = Redo

---@private
function Redo:look()
  local session = self.timeline.session
  local step = session.status.steps
  self.after:note(session, self.census ~= nil) -- hashing costs half as much again as running
  if not self.census and self.after.hashes[step] ~= self.before.hashes[step] then
    self.census = session:ask("census")
  end
  local problems = session:take_faults()
  if problems[1] and not self.fault then self.fault = { step = step, problems = problems } end
end

---@private
---@return wits.Problem? breakdown
function Redo:run_old_input()
  local timeline, entries = self.timeline, self.old.entries
  local position = self.old:arrival(self.from).count + 1
  repeat
    local step, input = timeline.session.status.steps, {}
    while entries[position] and entries[position].step <= step do
      if Take.is_input(entries[position]) then
        table.insert(input, Take.event_of(entries[position]))
      end
      position = position + 1
    end
    local breakdown = timeline.live:extend(math.min(1, self.old.length - step), input)
    if breakdown then return breakdown end
    self:look()
  until step >= self.old.length
end

---Whether a new version of some file entered a take after a moment.
---@param take wits.Take
---@param moment wits.Moment
local function has_file(take, moment)
  for position = moment.count + 1, #take.entries do
    if take.entries[position].kind == "file" then return true end
  end
  return false
end

---From the very start it is a fresh load, so that an edit to `setup` counts too.
---@private
---@return wits.Problem?
function Redo:swap_scripts()
  local timeline, session = self.timeline, self.timeline.session
  if self.from == 0 then
    self.summary = "loaded afresh"
    return timeline.live:start(session.settings)
  end
  local moment = self.old:arrival(self.from)
  timeline.player:seek(self.old, moment)
  timeline.player.take = self.old:branch(moment)
  self.after:note(session)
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
    and not has_file(self.timeline.player.take, moment)
end

---@private
---@return wits.Difference
function Redo:find_difference()
  local player, session, new = self.timeline.player, self.timeline.session, self.census
  ---@cast new -nil
  local old = player:aside(function()
    player:seek(self.old, self.old:arrival(new.step))
    return session:ask("census")
  end)
  local text, agent = census.difference(old, new)
  local faulted, faults = self.old.faults[new.step], player.take.faults[new.step]
  if faulted ~= faults then text = faults and "a script now faults" or "the fault is gone" end
  text = ("tick %d: %s"):format(new.tick, text)
  return { step = new.step, tick = new.tick, agent = agent, text = text }
end

---Those with a brain first, and among them those who end up farthest from where they did.
---@private
---@return integer[]
function Redo:choose_ghosts()
  local strays, ghosts = self.before:strays(self.after), { self.difference.agent }
  local function has_brain(id) return (self.census.agents[id] or {}).states ~= "" end
  table.sort(strays, function(a, b)
    if has_brain(a.id) ~= has_brain(b.id) then return has_brain(a.id) end
    return a.distance > b.distance or a.distance == b.distance and a.id < b.id
  end)
  for _, stray in ipairs(strays) do
    if #ghosts < MOST_GHOSTS and stray.id ~= ghosts[1] then table.insert(ghosts, stray.id) end
  end
  return ghosts
end

---Leaves the run at the end of the new take; or, if that fails, where it was.
---@param timeline wits.Timeline
---@param track wits.Track of its take, from the step to start at
---@return wits.Redo?
---@return wits.Problem?
function Redo.run(timeline, track)
  local player, session = timeline.player, timeline.session
  local old, moment = player.take, player:moment()
  local self = { timeline = timeline, old = old, from = track.from, before = track, ghosts = {} }
  self.after = Track.new(track.from)
  setmetatable(self, Redo)
  local _ <close> = session:hush()
  player:keep()
  track:complete(player, session)
  session:take_faults()

  local problem = self:swap_scripts()
  local tick = session.status.ticks
  if not problem then
    self:look()
    problem = self:run_old_input()
  end
  if problem then
    player:seek(old, moment)
    return nil, problem
  end
  if self:undoes_edits() then self.summary = ("back to the scripts of tick %d"):format(tick) end
  if self.census then
    self.difference = self:find_difference()
    self.ghosts = self:choose_ghosts()
  end
  self.old, self.census = nil, nil
  return self
end

return Redo
