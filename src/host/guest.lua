-- What runs inside the arena: a debug server, with the requests that give it a scene to answer for.
local Server = require "wits.debug.server"
local driver = require "wits.debug.driver"
local host = require "wits.host.callback"
local params = require "wits.debug.params"
local scenes = require "wits.scene"

local server = Server.new(nil, function() return host("serial") end)
local disk = { read = function(path) return host("read", path) end }
local instrument ---@type table

local function add_fault(message) table.insert(server.faults or {}, { message = message }) end

---A recording from a host has that host's options, in place of the command line's.
---@param settings wits.SceneSettings
---@return wits.LoadedScene
local function prepare(settings)
  local stand_in = settings.host and require("wits.recording.stand_in").new(add_fault)
  local options = stand_in and stand_in:options_in(settings.host)
    or {
      seed = settings.seed,
      path = settings.path,
      limits = settings.limits,
      interactive = settings.interactive,
      saved = settings.saved,
    }
  options.threads, options.globals = settings.threads, options.globals or {}
  options.globals.print = server.output:printer()
  local scene = scenes.prepare(settings.scene, options, disk)
  if stand_in then stand_in:attach(scene.internals) end
  server.stand_in = stand_in
  return scene
end

---@param settings wits.SceneSettings
---@param traced boolean whether the host wants to hear what the brains do
---@param instrument_module? string has `attach(world)`, whose result the request `instrument` calls
---@param logs_actions? boolean
---@return wits.Limits?
---@return wits.Problem?
function server:load(settings, traced, instrument_module, logs_actions)
  local loaded, scene = pcall(prepare, settings)
  if not loaded then return nil, { message = tostring(scene) } end
  local world = scene.world
  self:attach(world)

  local internals, overrides, reason = self.internals, params.read(settings.set, world.params)
  if not overrides then return nil, { message = reason, usage = true } end
  driver.collect_faults(self)
  if self.stand_in then overrides = self.stand_in:listen() end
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

---For a run that will go back to before its scene, and should not compile these each time.
---@param modules string[]
function server.preload(_, modules)
  for _, module in ipairs(modules) do
    require(module)
  end
  collectgarbage()
end

---@param name string one of the instrument's methods
function server.instrument(_, name, ...) return instrument[name](instrument, ...) end

return server
