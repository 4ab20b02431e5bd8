-- A scene as an engine has it, through the C API: the Lua half of src/lua/embed.
local hosting = require "wits.hosting"
local misuse = require "wits.misuse"
local tables = require "wits.tables"
local worlds = require "wits.world"

local merged = tables.merged

local engine = {}

---@param path string
---@param further table the engine's table of options
---@param own table those from its descriptor, which win
---@param attach fun(world: wits.World): function?, function? gives the engine's listeners
function engine.load(path, further, own, attach)
  misuse.check_keys(further, hosting.keys, "the options of wits.load")
  local options = merged(further, own)
  for _, key in ipairs { "params", "globals", "limits" } do
    options[key] = merged(further[key] or {}, own[key])
  end
  hosting.load(path, options, function(world)
    local transition, fault = attach(world)
    return { transition = transition, fault = fault }
  end)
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
