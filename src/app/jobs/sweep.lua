-- A worker's part in a sweep.
local Session = require "wits.app.session"
local status = require "wits.app.status"

---@alias wits.Outcome { hash: string?, report: table?, fault: string? }

local STAND_INS = { number = 0, string = "", boolean = false, table = {} }

local sweep = {}

---A value of the right type for each param that can be set. `setup` does not run, as it might fault
---with the defaults alone.
---@param settings wits.SceneSettings
---@return table<string, any>
function sweep.params(settings)
  local options = { path = settings.path, limits = settings.limits, setup = false }
  local loaded, world = pcall(require("wits.scene").load, settings.scene, options)
  if not loaded then status.fail(status.FAULT, "%s", world) end
  local params = {}
  for name, default in pairs(world.params) do
    if type(name) == "string" then params[name] = STAND_INS[type(default)] end
  end
  return params
end

---@param settings wits.SceneSettings
---@param seconds number
---@return wits.Outcome
function sweep.run(settings, seconds)
  local session <close> = Session.open(settings)
  session.length = session:ticks_in(seconds)
  while not (session:is_over() or session.faults[1]) do
    session:advance(1 << 20)
  end
  local result = not session.faults[1] and session:result()
  return result or { fault = session.faults[1].message }
end

return sweep
