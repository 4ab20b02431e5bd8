-- Lua that the user types into the window. It is contained as the scene's scripts are, and sees
-- their globals, `wits`, `world`, `self`, and any variable that an earlier snippet has set.
local strings = require "wits.scene.strings"
local syntax = require "wits.scene.syntax"

local snippets = {}

---@alias wits.Snippet fun(self: wits.Agent?): ...

---@param server wits.Server
---@param source string
---@return wits.Snippet?
---@return string? reason
local function compile(server, source)
  local scene, variables = server.internals.scene, server.variables
  local scripts = scene and scene.scripts ---@type wits.scene.Scripts?
  local given = { world = server.world, wits = scripts and scripts.loaded.wits or require "wits" }
  local globals = setmetatable({}, {
    __metatable = false,
    __newindex = variables,
    __index = function(_, name)
      if name == "self" then return given.self or error("there is no self: select an agent", 0) end
      if variables[name] ~= nil then return variables[name] end
      return given[name] or (scripts and scripts.globals or _G)[name]
    end,
  })
  local chunk, reason = syntax.compile(source, "=console", globals)
  if not chunk then return nil, reason end
  if scripts then
    strings.prepare_for(source)
    strings.adopt("=console", scripts.string_metatable)
  end
  return function(agent)
    given.self = agent
    return chunk()
  end
end

---Raises for anything else, so that `self.hp = 3`, a slip for `==`, changes nothing.
---@param server wits.Server
---@param code string
---@return wits.Snippet
function snippets.expression(server, code)
  local snippet, reason = compile(server, "return " .. code)
  return snippet or error("not an expression: " .. snippets.complaint(reason), 0)
end

---Takes an expression, or else statements. Raises if it is neither.
---@param server wits.Server
---@param code string
---@return wits.Snippet
function snippets.line(server, code)
  local snippet, reason = compile(server, "return " .. code)
  if not snippet then
    snippet, reason = compile(server, code)
  end
  return snippet or error(reason, 0)
end

---An error's message, without the place: a snippet has only one line.
---@param message any
---@return string
function snippets.complaint(message) return (tostring(message):gsub("^console:1: ", "")) end

return snippets
