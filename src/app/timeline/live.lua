-- Runs on from the end of an input log, and adds to it all that enters the run.
local InputLog = require "wits.app.timeline.input_log"
local system = require "wits.os.system"

local STEPS_PER_HASH = require("wits.recording.writer").STEPS_PER_HASH

---@class wits.Live
---@field private connection wits.Connection
---@field private player wits.Player
---@field private reads wits.Entry[] files read in the request under way
local Live = {}
Live.__index = Live

---@param connection wits.Connection
---@param player wits.Player
---@return wits.Live
function Live.new(connection, player)
  return setmetatable({ connection = connection, player = player, reads = {} }, Live)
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
  self.player.log:add(entry)
  self.player.count = self.player.count + 1
end

---Files go in ahead of whatever read them, and only in versions that are new.
---@private
function Live:add_reads(step)
  local player = self.player
  for i, file in ipairs(self.reads) do
    local known = player.log:file(file.path, player.count)
    file.step, self.reads[i] = step, nil
    if not known or known.content ~= file.content then self:add(file) end
  end
end

function Live:add_hash()
  local step = self.connection.status.steps
  self:add { step = step, kind = "hash", hash = self.connection:request("hash") }
end

---Collects any faults without running a step.
---@private
function Live:flush_faults()
  self:extend(0)
  self.player:checkpoint()
end

---Starts a new log from the files on disk. If that fails, nothing changes.
---@param settings wits.SceneSettings
---@return wits.Problem?
function Live:start(settings)
  local player = self.player
  self.reads = {}
  local problem = self.connection:load(settings)
  if problem then
    self.reads = {}
    return problem
  end
  player.log, player.count, player.dirty = InputLog.new(settings), 0, false
  player.snapshots:prune()
  self:add_reads(0)
  self:add { step = 0, kind = "start" }
  self:flush_faults()
end

---Takes the run back to the end of the log, after a request broke down.
---@private
function Live:recover()
  local player = self.player
  self.reads, player.dirty = {}, true
  player:seek(player.log, player.log:ending())
end

---@return string? summary
---@return wits.Problem?
function Live:reload()
  local step = self.connection.status.steps
  local summary, problem = self.connection:request("reload")
  if not summary then
    self.reads = {}
    if problem.half_done or problem.broke_down then self:recover() end
    return nil, self.connection.client.quote(problem)
  end
  self.connection.draw_failed = false
  self:add_reads(step)
  self:add { step = step, kind = "reload" }
  self:flush_faults()
  return summary
end

---The overruns of the first step that had any, as input for before that step.
---@param status wits.RunStatus
---@param after integer overruns up to this step were not in a tick
---@param log wits.InputLog whoever it has just halted is not halted again
---@return wits.InputEvent[]
local function halts_in(status, after, log)
  local halts, halted = {}, {}
  for position = log:arrival(after).count + 1, #log.entries do
    local entry = log.entries[position]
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
---with those scripts halted before it.
---@private
---@param halts wits.InputEvent[]
---@return wits.Problem?
function Live:run_again(halts)
  self.player.log.length = halts[1].overrun.step
  self:recover()
  return self:run_chunk(1, halts)
end

---Nor can an edit that the clock stopped be repeated. So the run goes on as if it had not come.
---@private
---@param input wits.InputEvent[]
---@param runaway { position: integer, message: string }
---@return wits.Problem?
function Live:run_without(steps, input, runaway)
  local rest = table.move(input, 1, #input, 1, {})
  self:recover()
  self.connection:request("log_refusal", table.remove(rest, runaway.position), runaway.message)
  return self:run_chunk(steps, rest)
end

---@private
---@param input wits.InputEvent[]
---@return wits.Problem? breakdown
function Live:run_chunk(steps, input)
  local connection, log, start = self.connection, self.player.log, system.clock()
  local before, faults = connection.status, #connection.faults
  local after, problem = connection:step(steps, input)
  if not after then
    self:recover()
    return problem
  end
  if after.runaway then
    connection.faults = table.move(connection.faults, 1, faults, 1, {})
    return self:run_without(steps, input, after.runaway)
  end
  self:add_reads(before.steps)
  for _, event in ipairs(input) do
    self:add(InputLog.entry_of(event, before.steps))
  end
  local halts = after.overruns[1] and halts_in(after, before.steps, log)
  if halts and halts[1] then
    connection.faults = table.move(connection.faults, 1, faults, 1, {})
    return self:run_again(halts)
  end
  log.length = after.steps
  log:note_progress(before, after)
  if after.steps > before.steps and after.steps % STEPS_PER_HASH == 0 then self:add_hash() end
  self.player:worked(start)
end

---Stops early where the run does: at a fault, a breakpoint or its finish.
---@param steps integer
---@param input? wits.InputEvent[]
---@param baseline? wits.Baseline one that is to see every step
---@param recorder? wits.Recorder
---@return wits.Problem? breakdown after which the run is as it was before the chunk that broke down
function Live:extend(steps, input, baseline, recorder)
  local connection = self.connection
  local goal = connection.status.steps + steps
  repeat
    local before = connection.status
    local stride = baseline and 1 or STEPS_PER_HASH - before.steps % STEPS_PER_HASH
    local due = math.min(goal, before.steps + stride)
    local breakdown = self:run_chunk(due - before.steps, input or {})
    if breakdown then return breakdown end
    if baseline then baseline:note(connection) end
    if recorder then recorder:follow(self.player.log) end
    local status = connection.status
    input = nil
  until due == goal
    or status.steps < due
    or status.faults[1]
    or status.finished ~= before.finished
end

return Live
