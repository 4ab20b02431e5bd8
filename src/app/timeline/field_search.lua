-- Finds the last change of a field before some moment. It runs ever longer stretches of the past
-- again with a watch on the field, the latest first, and at last the scene's setup.
local Background = require "wits.app.timeline.background"
local Connection = require "wits.host.connection"

local FIRST_STRETCH, LONGEST_STRETCH = 4, 1024 -- steps

---@class wits.FoundChange: wits.FieldChange
---@field cause "tick"|"setup"|"reload"|"edit"|"console"|"other"
---@field tick integer
---@field start? wits.Moment just before the step or entry that made it; none for the setup
---@field moment wits.Moment just after

---@class wits.FieldSearch
---@field field wits.Field
---@field background wits.Background
---@field reached integer the step back to which nothing has been found
---@field found? wits.FoundChange once it is done, unless the field has never changed
---@field private connection wits.Connection
local FieldSearch = {}
FieldSearch.__index = FieldSearch

---Has `watch` run the same thing again, until the change lies between two neighbouring events.
---@param change wits.FieldChange?
---@param watch fun(window: wits.EventWindow): wits.FieldChange?
---@return wits.FieldChange?
local function pinpointed(change, watch)
  while change do
    local is_exact = change.to - change.from == 1
    local closer = watch { from = change.from, to = change.to }
    if is_exact or not closer then return closer or change end
    change = closer
  end
end

---@param entry? wits.Entry
local function cause_of(entry)
  if not entry then return "tick" end
  if entry.kind == "edit" then return entry.edit.edit == "console" and "console" or "edit" end
  return entry.kind == "reload" and "reload" or "other"
end

---Runs the next step or entry.
---@private
---@param window? wits.EventWindow
---@return wits.FoundChange?
function FieldSearch:watch_next(window)
  local connection, player = self.connection, self.background.player
  local start, moment = player:moment(), self.background:next_moment()
  player.watched = true
  connection:request("watch_field", self.field, window)
  player:run_to(moment)
  local change = connection:request("field_change")
  player.watched = false
  if not change then return nil end
  change.start, change.moment, change.tick = start, moment, connection.status.ticks
  change.cause = cause_of(moment.count > start.count and moment.last or nil)
  return change
end

---Sets the scene up in a run of its own, since loading this one again would drop its snapshots.
---@private
---@param window? wits.EventWindow
---@return wits.FoundChange?
function FieldSearch:watch_setup(window)
  local log = self.background.log
  self.background:pause()
  local other = Connection.new(log.settings, self.connection.client)
  other.muted = true
  function other.read(path)
    local file = log:file(path, log.start) or { reason = path .. ": not in the recording" }
    return file.content, file.reason
  end
  local function watch(run) run:request("watch_field", self.field, window) end
  if other:load(log.settings, watch) then return nil end
  local change = other:request("field_change")
  other.run:close()
  if not change then return nil end
  change.cause, change.tick, change.moment = "setup", 0, log:arrival(0)
  return change
end

---@private
---@param goal wits.Moment
---@return wits.FoundChange?
function FieldSearch:last_before(goal)
  local background, length = self.background, FIRST_STRETCH
  repeat
    local start, found = background.log:arrival(math.max(goal.step - length, 0)), nil
    background:seek(start)
    while background:is_before(goal) do
      found = self:watch_next { rough = true } or found
      background:pause()
    end
    if found then return self:watch_again(found) or found end
    goal, length, self.reached = start, math.min(2 * length, LONGEST_STRETCH), start.step
  until goal.step == 0
  return self:watch_setup()
end

---Runs again the step, entry or setup in which a change came.
---@private
---@param change wits.FoundChange
---@param window? wits.EventWindow
---@return wits.FoundChange?
function FieldSearch:watch_again(change, window)
  if not change.start then return self:watch_setup(window) end
  self.background:seek(change.start)
  return self:watch_next(window)
end

---@param timeline wits.Timeline
---@param field wits.Field
---@param later? wits.FoundChange to look before; without it, before the moment that the run is at
---@return wits.FieldSearch
function FieldSearch.new(timeline, field, later)
  local goal = later and later.moment or timeline.player:moment()
  local self = { field = field, connection = timeline.connection, reached = goal.step }
  setmetatable(self, FieldSearch)
  self.background = Background.new(timeline, function()
    local found = later and self:watch_again(later, { to = later.from })
    if not found and (not later or later.start) then
      found = self:last_before(later and later.start or goal)
    end
    self.found = pinpointed(found, function(window) return self:watch_again(found, window) end)
  end)
  return self
end

---@param seconds number to work for
---@return boolean done
function FieldSearch:go_on(seconds)
  if not self.background.done then self.background:take_turn(seconds) end
  return self.background.done == true
end

return FieldSearch
