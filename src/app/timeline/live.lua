-- Runs on from the end of a take, and adds to it all that enters the run.
local Take = require "wits.app.timeline.input_log"
local system = require "wits.os.system"

local STEPS_PER_HASH = 60

---@class wits.Live
---@field private session wits.Session
---@field private player wits.Player
---@field private reads wits.Entry[] files read in the request under way
local Live = {}
Live.__index = Live

---@param session wits.Session
---@param player wits.Player
---@return wits.Live
function Live.new(session, player)
  return setmetatable({ session = session, player = player, reads = {} }, Live)
end

---@param path string
---@param content? string
---@param reason? string
function Live:note_read(path, content, reason)
  table.insert(self.reads, { kind = "file", path = path, content = content, reason = reason })
end

---@private
---@param entry wits.Entry
function Live:add(entry)
  self.player.take:add(entry)
  self.player.count = self.player.count + 1
end

---Files go in ahead of whatever read them, and only in versions that are new.
---@private
function Live:add_reads(step)
  local player = self.player
  for i, file in ipairs(self.reads) do
    local known = player.take:file(file.path, player.count)
    file.step, self.reads[i] = step, nil
    if not known or known.content ~= file.content then self:add(file) end
  end
end

function Live:add_hash()
  local step = self.session.status.steps
  self:add { step = step, kind = "hash", hash = self.session:ask("hash") }
end

---Runs no steps, but hears of any faults.
---@private
function Live:settle()
  self:extend(0)
  self.player:keep()
end

---Starts a new take from the files on disk. If that fails, nothing changes.
---@param settings wits.SceneSettings
---@return wits.Problem?
function Live:start(settings)
  local player = self.player
  self.reads = {}
  local problem = self.session:load(settings)
  if problem then
    self.reads = {}
    return problem
  end
  player.take, player.count, player.spoilt = Take.new(settings), 0, false
  player.snapshots:prune()
  self:add_reads(0)
  self:add { step = 0, kind = "start" }
  self:settle()
end

---Takes the run back to the end of the take, after a request broke down.
---@private
function Live:recover()
  local player = self.player
  self.reads, player.spoilt = {}, true
  player:seek(player.take, player.take:ending())
end

---@return string? summary
---@return wits.Problem?
function Live:reload()
  local step = self.session.status.steps
  local summary, problem = self.session:request("reload")
  if not summary then
    self.reads = {}
    if problem.half_done then self:recover() end -- by an overrun, which could not be repeated
    return nil, problem
  end
  self:add_reads(step)
  self:add { step = step, kind = "reload" }
  self:settle()
  return summary
end

---The overruns of the first step that had any, as input for before that step.
---@param status wits.RunStatus
---@param after integer overruns up to this step were not in a tick
---@param take wits.Take whoever it has just halted is not halted again
---@return wits.InputEvent[]
local function halts_in(status, after, take)
  local halts, halted = {}, {}
  for position = take:arrival(after).count + 1, #take.entries do
    local entry = take.entries[position]
    if entry.kind == "overrun" then halted[entry.agent or 0] = true end
  end
  for _, overrun in ipairs(status.overruns) do
    local is_first = not halts[1] or halts[1].overrun.step == overrun.step - 1
    if overrun.step > after and is_first and not halted[overrun.agent or 0] then
      overrun.kind, overrun.step = "overrun", overrun.step - 1
      table.insert(halts, { overrun = overrun })
    end
  end
  return halts
end

---How far a script got before the clock stopped it cannot be repeated. So that step is run again,
---with the culprits halted before it.
---@private
---@param halts wits.InputEvent[]
---@return wits.Problem?
function Live:run_again(halts)
  self.player.take.length = halts[1].overrun.step
  self:recover()
  return self:stride(1, halts)
end

---Nor can an edit that the clock stopped be repeated. So the run goes on as if it had not come.
---@private
---@param input wits.InputEvent[]
---@param runaway { position: integer, message: string }
---@return wits.Problem?
function Live:run_without(steps, input, runaway)
  local rest = table.move(input, 1, #input, 1, {})
  self:recover()
  self.session:ask("refuse", table.remove(rest, runaway.position), runaway.message)
  return self:stride(steps, rest)
end

---@private
---@param input wits.InputEvent[]
---@return wits.Problem? breakdown
function Live:stride(steps, input)
  local session, take, start = self.session, self.player.take, system.clock()
  local before, faults = session.status, #session.faults
  local after, problem = session:step(steps, input)
  if not after then
    self:recover()
    return problem
  end
  if after.runaway then
    session.faults = table.move(session.faults, 1, faults, 1, {})
    return self:run_without(steps, input, after.runaway)
  end
  self:add_reads(before.steps)
  for _, event in ipairs(input) do
    self:add(Take.entry_of(event, before.steps))
  end
  local halts = after.overruns[1] and halts_in(after, before.steps, take)
  if halts and halts[1] then
    session.faults = table.move(session.faults, 1, faults, 1, {})
    return self:run_again(halts)
  end
  take.length = after.steps
  take:witness(before, after)
  if after.steps > before.steps and after.steps % STEPS_PER_HASH == 0 then self:add_hash() end
  self.player:worked(start)
end

---Stops early where the run does: at a fault, a breakpoint or its finish.
---@param steps integer
---@param input? wits.InputEvent[]
---@param track? wits.Track one that is to see every step
---@param recorder? wits.Recorder
---@return wits.Problem? breakdown after which the run is as it was before that stretch
function Live:extend(steps, input, track, recorder)
  local session = self.session
  local goal = session.status.steps + steps
  repeat
    local before = session.status
    local stride = track and 1 or STEPS_PER_HASH - before.steps % STEPS_PER_HASH
    local due = math.min(goal, before.steps + stride)
    local breakdown = self:stride(due - before.steps, input or {})
    if breakdown then return breakdown end
    if track then track:note(session) end
    if recorder then recorder:follow(self.player.take) end
    local status = session.status
    input = nil
  until due == goal
    or status.steps < due
    or status.faults[1]
    or status.finished ~= before.finished
end

return Live
