-- One of the two runs of `wits check`, which go tick by tick in step.
local SaveTrial = require "wits.app.check.saves"
local Session = require "wits.app.session"

local check = {}

local session ---@type wits.Session
local trial ---@type wits.SaveTrial

---@alias wits.Progress { hash: string, ticks: integer, over: boolean }

---@return wits.Progress
local function progress()
  trial:look()
  return {
    hash = session.connection:request("instrument", "look"),
    ticks = session.connection.status.steps,
    over = session:is_over(),
  }
end

---@param settings wits.SceneSettings
---@param seconds number
function check.open(settings, seconds)
  settings.instrument = "check"
  session = Session.open(settings)
  trial = SaveTrial.new(session)
  session.length = session:ticks_in(seconds)
  return progress()
end

function check.step()
  session:advance(1)
  return progress()
end

function check.census() return session.connection:request "world_state" end

---@param agent? integer
function check.where(agent) return session.connection:request("instrument", "where", agent) end

---Adds the faults that the instrument cannot hear of, such as one in `draw` or `report`.
function check.verdict()
  local unsaved = trial:finding(check.where())
  session:picture { blend = 1, routes = false }
  local _, problem = session:observe("report", "result")
  if problem then session.connection:add_fault(problem) end
  local verdict, heard = session.connection:request("instrument", "verdict"), {}
  verdict.findings[#verdict.findings + 1] = unsaved
  for _, message in ipairs(verdict.faults) do
    heard[message] = true
  end
  for _, fault in ipairs(session.connection.faults) do
    if not heard[fault.message] then table.insert(verdict.faults, fault.message) end
  end
  return verdict
end

return check
