-- A run with a past: it can go back, play what happened, and carry on or redo from there.
local Live = require "wits.app.timeline.live"
local Player = require "wits.app.timeline.player"
local Recorder = require "wits.app.timeline.recording.recorder"
local Redo = require "wits.app.timeline.redo"
local InputLog = require "wits.app.timeline.input_log"
local Baseline = require "wits.app.timeline.baseline"
local system = require "wits.os.system"
local terminal = require "wits.app.cli.terminal"

---@class wits.Timeline
---@field connection wits.Connection
---@field player wits.Player
---@field live wits.Live
---@field read_only? boolean whether it is a recording, to which nothing can be added
---@field verifies? boolean whether it is a recording whose hashes the run should have
---@field follower? wits.Follower of a recording that is still being written
---@field recorder? wits.Recorder
---@field pin? wits.Baseline from the pinned step on
---@field redo? wits.Redo the latest
---@field private saved? wits.InputLog the only one that the recorder is to follow
---@field private lost? boolean whether a recording that has ended is not whole
---@field private keys table<string, true> those that the user holds
---@field private pointer? wits.InputEvent as the run last heard of it
---@field private synced? wits.InputLog the log that is up to date with the keys and the pointer
local Timeline = {}
Timeline.__index = Timeline

---@param connection wits.Connection
---@param recording? wits.InputLog
---@return wits.Timeline
function Timeline.new(connection, recording)
  local player = Player.new(connection, recording or InputLog.new(connection.settings))
  local self = { connection = connection, player = player, keys = {}, read_only = recording ~= nil }
  self.live = Live.new(connection, player)
  local read = connection.read
  function connection.read(path)
    if self.read_only or player.playing then return player:read(path) end
    local content, reason = read(path)
    self.live:note_read(path, content, reason)
    return content, reason
  end
  function connection.recover()
    player.dirty = true
    player:seek(player.log, player:moment())
  end
  return setmetatable(self, Timeline)
end

---@return wits.InputLog
function Timeline:log() return self.player.log end

---@return boolean
function Timeline:is_past()
  local log = self.player.log
  return self.connection.status.steps < log.length or self.player.count < #log.entries
end

---Keeps the recorder in step. Call it whenever the run changes logs, before the run advances.
---@private
function Timeline:record()
  local recorder, saved = self.recorder, self.saved
  if not recorder then return end
  if not saved or saved == self.player.log then return recorder:follow(self.player.log) end
  self.recorder, self.saved = nil, nil
  if not recorder:finish(saved) then self.lost = true end
end

---Starts the scene again. If that fails, the old run goes on.
---@param settings? wits.SceneSettings in place of the connection's
---@return wits.Problem?
function Timeline:restart(settings)
  if self.read_only then return self.player:load(self.player.log) end
  local problem = self.live:start(settings or self.connection.settings)
  if problem then return problem end
  self.pin, self.redo = self.pin and self.pin.from == 0 and Baseline.new(0) or nil, nil
  self:record()
end

---@param step integer it is kept within the log
---@param count? integer the entries to have had by then, if not the usual number
function Timeline:jump(step, count)
  local player, log = self.player, self.player.log
  if not self:is_past() then player:checkpoint() end
  local usual = step >= log.length and log:ending() or log:arrival(math.max(step, 0))
  player:seek(log, count and log:moment(step, count) or usual)
  self.synced = nil
end

---Drops the rest of the log after this moment, so that the run can branch.
---@private
function Timeline:branch()
  local player, step = self.player, self.connection.status.steps
  player.log = player.log:branch(player:moment())
  player.snapshots:prune(player.log)
  self.pin, self.redo =
    self.pin and self.pin.from <= step and Baseline.new(self.pin.from) or nil, nil
end

---Goes on live from a moment of the past, with the scripts as they are now; or, when following a
---game, from where that has got to.
function Timeline:resume()
  if self.follower then return self:jump(math.maxinteger) end
  if self.read_only or not self:is_past() then return end
  local reloads = #self.player.log.reloads
  self:branch()
  if #self.player.log.reloads < reloads then
    local _, problem = self.live:reload()
    if problem then self.connection:add_fault(problem) end
  end
  self:record()
end

---Whether the user means to change the past. Chords and clicks are for the window.
local function interferes(event, steps)
  local is_modifier = event.key and (event.key:find("^left .") or event.key:find("^right ."))
  return event.edit or steps > 0 and event.key and event.down and not is_modifier
end

---What the end of the log lacks: keys that changed while the run was in the past, and the
---input, less a pointer that has not moved.
---@private
---@param input wits.InputEvent[]
---@return wits.InputEvent[]
function Timeline:new_input(input)
  local fresh, log = {}, self.player.log
  if self.synced ~= log then
    local held = log.held
    for key in pairs(held) do
      if not self.keys[key] then table.insert(fresh, { key = key, down = false }) end
    end
    for key in pairs(self.keys) do
      if not held[key] then table.insert(fresh, { key = key, down = true }) end
    end
    self.synced, self.pointer = log, nil
  end
  for _, event in ipairs(input) do
    local last, is_pointer = self.pointer, not (event.edit or event.key)
    local is_old = last and last.x == event.x and last.y == event.y and last.down == event.down
    if not (is_pointer and is_old) then table.insert(fresh, event) end
    if is_pointer then self.pointer = event end
  end
  return fresh
end

---@private
function Timeline:play(steps)
  local log, step = self.player.log, self.connection.status.steps + steps
  self.synced = nil
  if steps == 0 and step < log.length then return end
  self.player:run_to(step >= log.length and log:ending() or log:arrival(step))
end

---In the past this plays what happened, until the input interferes.
---@param steps integer
---@param input wits.InputEvent[]
function Timeline:advance(steps, input)
  for _, event in ipairs(input) do
    if interferes(event, steps) and not self.read_only then self:resume() end
  end
  if self.read_only or self:is_past() then
    self:play(steps)
    self:record()
  else
    local pin = self.pin
    local baseline = pin and pin.reached >= self.connection.status.steps - 1 and pin or nil
    local breakdown = self.live:extend(steps, self:new_input(input), baseline, self.recorder)
    if breakdown then
      self.synced = nil
      self.connection:add_fault(breakdown)
    end
  end
  for _, event in ipairs(input) do
    if event.key and not event.edit then self.keys[event.key] = event.down or nil end
  end
end

---Makes each save a redo from this step, or with none stops that.
---@param step? integer
function Timeline:set_pin(step)
  self.pin, self.redo = step and Baseline.new(step), nil
end

---Spends a little time on getting to know the run since the pin, which a redo would otherwise have
---to do first.
---@param seconds number
---@return boolean busy whether there was anything to do
function Timeline:prepare(seconds)
  local pin, player = self.pin, self.player
  if not (pin and pin.reached < player.log.length and player.snapshots.list[1]) then
    return false
  end
  player:detour(function() pin:complete(player, self.connection, system.clock() + seconds) end)
  return true
end

---Where a save takes effect: at the pin, before a fault that the run stands on, or else here.
---@private
---@return integer step
function Timeline:step_to_redo_from()
  local step = self.connection.status.steps
  if self.player.log.faults[step] then step = math.max(step - 1, 0) end
  return math.min(step, self.pin and self.pin.from or step)
end

---@param redo wits.Redo
---@return string
local function describe(redo, steps)
  local ticks = terminal.count(steps, "tick")
  local outcome = redo.difference and "first difference at " .. redo.difference.text
  return ("%s; redid %s: %s"):format(redo.summary, ticks, outcome or "nothing differs")
end

---Runs the log again from a step, with the scripts on disk. The run comes back to the step that it
---is at, or stops at the first fault.
---@param from integer
---@return string? summary
---@return wits.Problem?
function Timeline:redo_from(from)
  local connection, pin, step = self.connection, self.pin, self.connection.status.steps
  local redo, problem = Redo.run(self, pin and pin.from == from and pin or Baseline.new(from))
  self.player.snapshots:prune(self.player.log)
  if not redo then return nil, problem end
  self.redo, self.pin = redo, pin and Baseline.new(pin.from)
  self:record()
  self:jump(redo.fault and redo.fault.step or step)
  for _, fault in ipairs(redo.fault and redo.fault.problems or {}) do
    table.insert(connection.faults, fault)
  end
  return describe(redo, self.player.log.length - from)
end

---@return string? summary
---@return wits.Problem?
function Timeline:reload()
  local from, log = self:step_to_redo_from(), self.player.log
  if from < log.length or from == 0 and (self.pin or log.faults[0]) then
    local summary, problem = self:redo_from(from)
    if summary then self:advance(0, {}) end
    return summary, problem
  end
  local summary, problem = self.live:reload()
  self:record()
  return summary, problem
end

---Writes the log so far, and from now on all that happens to it.
---@param path string
---@param keep? boolean whether to end it there when the run takes another course, and not rewind it
---@return true?, string? reason
function Timeline:start_recording(path, keep)
  local recorder, reason = Recorder.open(path, self.player.log)
  self.recorder, self.saved = recorder, keep and self.player.log or nil
  return recorder and true, reason
end

---@return boolean # whether a recording follows the run wherever it goes, as with `--record`
function Timeline:must_record() return self.recorder ~= nil and not self.saved end

---Ends any recording.
---@return boolean whole whether it, and any that ended by itself, was all written
function Timeline:stop_recording()
  local recorder = self.recorder
  if not recorder then return not self.lost end
  if not self:is_past() then self.live:add_hash() end
  self.recorder, self.saved = nil, nil
  return recorder:finish(self.player.log) and not self.lost
end

---A recording that is still open belongs to a run that broke off, and ends where it last got to.
function Timeline:close()
  if self.recorder then self.recorder:finish(self.recorder.log) end
  self.recorder = nil
  self.player.snapshots:prune()
end

return Timeline
