-- What runs inside the arena: a debug server, with the requests that give it a scene to answer for.
local Server = require "wits.debug.server"
local driver = require "wits.debug.driver"
local host = require "wits.host.callback"
local params = require "wits.debug.params"
local scenes = require "wits.scene"

local server = Server.new(nil, function() return host("serial") end)
local disk = { read = function(path) return host("read", path) end }
local instrument ---@type table

---@param settings wits.SceneSettings
---@param traced boolean whether the host wants to hear what the brains do
---@param instrument_module? string has `attach(world)`, whose result the request `instrument` calls
---@param logs_actions? boolean
---@return wits.Limits?
---@return wits.Problem?
function server:load(settings, traced, instrument_module, logs_actions)
  local loaded, scene = pcall(scenes.prepare, settings.scene, {
    seed = settings.seed,
    threads = settings.threads,
    path = settings.path,
    limits = settings.limits,
    interactive = settings.interactive,
    globals = { print = self.output:printer() },
    saved = settings.saved,
  }, disk)
  if not loaded then return nil, { message = tostring(scene) } end
  local world = scene.world
  self:attach(world)

  local internals, overrides, reason = self.internals, params.read(settings.set, world.params)
  if not overrides then return nil, { message = reason, usage = true } end
  driver.collect_faults(self)
  if logs_actions then internals.core.log_actions() end
  if traced then internals.tracer:set("trace", function(record) host("trace", record) end) end
  if instrument_module then instrument = require(instrument_module).attach(world) end
  -- This comes last, as overrides need the defaults and a trace needs the first entries.
  local ready, message = pcall(scene.set_up, scene, overrides)
  if not ready then return nil, { message = tostring(message) } end
  -- Whoever held a key when the game was saved is not holding it now.
  if settings.interactive then internals.input:clear() end
  if instrument then instrument:ready() end
  return internals.limits
end

---@param name string one of the instrument's methods
function server.instrument(_, name, ...) return instrument[name](instrument, ...) end

return server
