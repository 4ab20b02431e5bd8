-- A scene as an engine has it, through the C API: the Lua half of src/lua/embed.
local faults = require "wits.faults"
local misuse = require "wits.misuse"
local scenes = require "wits.scene"
local tables = require "wits.tables"
local worlds = require "wits.world"

local merged = tables.merged

local engine = {}

---@param first function?
---@param second function?
---@return function?
local function both(first, second)
  if not (first and second) then return first or second end
  return function(...)
    first(...)
    second(...)
  end
end

---Adds the engine's listeners, and keeps the scene's own.
---@param internals wits.Internals
---@param on_transition function?
---@param on_fault fun(agent: wits.Agent?, message: string, traceback: string)?
local function listen(internals, on_transition, on_fault)
  internals.core.set_on_transition(
    both(on_transition, internals.scene:world_options().on_transition)
  )
  if not on_fault then return end
  faults.listen(
    internals,
    function(fault) on_fault(fault.agent, fault.message, fault.traceback) end
  )
  internals.on_fault = internals.on_fault or function() end -- the engine's listener has handled it
end

---@param path string
---@param further table the engine's table of options
---@param own table those from its descriptor, which win
---@param attach fun(world: wits.World): function?, function? gives the engine's listeners
function engine.load(path, further, own, attach)
  misuse.check_keys(further, scenes.keys, "the options of wits.load")
  local options = merged(further, own)
  for _, key in ipairs { "params", "globals", "limits" } do
    options[key] = merged(further[key] or {}, own[key])
  end
  local scene = scenes.prepare(path, options)
  listen(scene.internals, attach(scene.world))
  scene:set_up(options.params)
end

---@param world wits.World
---@return boolean
function engine.needs_reload(world)
  local scene = worlds.internals(world).scene
  for _, file in ipairs(scene:files()) do
    if scene.disk.read(file.path) ~= file.content then return true end
  end
  return false
end

return engine
