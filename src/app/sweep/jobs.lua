-- A worker's part in a sweep.
local Session = require "wits.app.session"
local WorkerPool = require "wits.app.sweep.worker_pool"
local misuse = require "wits.misuse"
local status = require "wits.app.cli.status"

---@alias wits.Outcome { hash: string?, report: table?, fault: string?, read: string[]? }

local STAND_INS = { number = 0, string = "", boolean = false, table = {} }

local read = WorkerPool.reader()

local sweep = {}

---@param settings wits.SceneSettings
---@return wits.World
local function load_without_setup(settings)
  local options = { path = settings.path, limits = settings.limits }
  return require("wits.scene").prepare(settings.scene, options, { read = read }).world
end

---A value of the right type for each param that can be set. `setup` does not run, as it might fault
---with the defaults alone.
---@param settings wits.SceneSettings
---@return table<string, any>
function sweep.params(settings)
  local loaded, world = pcall(load_without_setup, settings)
  if not loaded then status.fail(status.FAULT, "%s", world) end
  local params = {}
  for name, default in pairs(world.params) do
    if type(name) == "string" then params[name] = STAND_INS[type(default)] end
  end
  return params
end

---@param reader wits.map.Read
---@return wits.Outcome
local function play(settings, seconds, reader)
  local session <close> = Session.open(settings, nil, nil, reader)
  local connection = session.connection
  session.length = session:ticks_in(seconds)
  while not (session:is_over() or connection.faults[1]) do
    session:advance(1 << 20)
  end
  local result = not connection.faults[1] and session:result()
  return result or { fault = connection.faults[1].message }
end

---@param settings wits.SceneSettings
---@param seconds number
---@return wits.Outcome
function sweep.run(settings, seconds)
  local paths = {}
  local outcome, failure = status.try(play, settings, seconds, function(path)
    paths[path] = true
    return read(path)
  end)
  outcome = outcome or { fault = assert(failure).message:match "[^\n]*" }
  outcome.read = misuse.keys(paths)
  return outcome
end

return sweep
