-- Tries saving a run now and then, and loading it at the end.
local Connection = require "wits.host.connection"
local tables = require "wits.tables"

local INTERVAL = 1 -- seconds

---@class wits.SaveTrial
---@field private session wits.Session
---@field private due integer the step of the next try
---@field private refusal? string why the first one that failed did
local Trial = {}
Trial.__index = Trial

---@param session wits.Session
---@return wits.SaveTrial
function Trial.new(session) return setmetatable({ session = session, due = 0 }, Trial) end

---@private
---@return string? save
function Trial:save()
  local connection = self.session.connection
  local save, problem = connection:request "save"
  if save or self.refusal then return save end
  self.refusal = ("%s (tick %d)"):format(problem.message, connection.status.ticks)
end

---Call after each tick, since a field may hold a closure for only a while.
function Trial:look()
  local steps = self.session.connection.status.steps
  if self.refusal or steps < self.due then return end
  self.due = steps + self.session:ticks_in(INTERVAL)
  self:save()
end

---@private
---@param save string
---@return wits.Problem?
function Trial:load(save)
  local original = self.session.connection
  local settings = tables.merged(original.settings, { saved = save, set = {} })
  local connection = Connection.new(settings, original.client)
  local _ <close> = original:mute()
  local problem = connection:load(settings)
  if problem then return problem end
  local _, breakdown = connection:step(0)
  connection.run:close()
  return breakdown or connection.faults[1]
end

---A game need not be saved, so a field that cannot be is only worth advice.
---@param main string where a finding with no line goes
---@return wits.Finding?
function Trial:finding(main)
  local save = self:save()
  if self.refusal then
    local where = self.refusal:match "during play, at (.-:%d+)"
    return { severity = "advice", where = where or main, text = self.refusal }
  end
  local problem = self:load(assert(save))
  if not problem then return nil end
  local where, text = problem.message:match "^([^\n]-:%d+): (.*)"
  text = "a save of the last tick does not load: " .. (text or problem.message)
  return { severity = "error", where = where or main, text = text }
end

return Trial
