-- Lua that the user types into the viewer. It is contained as the scene's scripts are, and sees
-- their globals, `wits`, `world`, `self`, and any variable that an earlier snippet has set.
local worlds = require "wits.world"

local snippets = {}

local variables = {}

---Takes an expression, or else statements. Raises if it is neither.
---@param world wits.World
---@param code string
---@param agent? wits.Agent
---@return function
function snippets.compile(world, code, agent)
  local scripts = worlds.inner(world).scene.scripts
  local given = { self = agent, world = world, wits = scripts.loaded.wits }
  local globals = setmetatable({}, {
    __metatable = false,
    __newindex = variables,
    __index = function(_, name)
      if variables[name] ~= nil then return variables[name] end
      if name == "self" and not agent then error("there is no self: select an agent", 0) end
      return given[name] or scripts.globals[name]
    end,
  })
  local chunk, reason = load("return " .. code, "=console", "t", globals)
  if not chunk then
    chunk, reason = load(code, "=console", "t", globals)
  end
  return chunk or error(reason, 0)
end

---An error's message, without the place: a snippet has only one line.
---@param message any
---@return string
function snippets.complaint(message) return (tostring(message):gsub("^console:1: ", "")) end

return snippets
