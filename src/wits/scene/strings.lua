-- Methods of strings. A Lua state has one metatable for all its strings, so the host shares it
-- with every scene: scripts never get hold of it, yet `text:rep()` must be the guarded function,
-- and `text:trim()` must find what a scene has added to its own `string`.
local sandbox = require "wits.sandbox"

local strings = {}

local hosts_string = require "string" -- in an engine, the global is a copy
local metatable = debug.getmetatable ""
local methods = metatable.__index

-- Test frameworks load this file many times, and the first copy's table stays in use.
if methods == hosts_string then
  ---@type table<table, table> a scene's globals -> its `string`
  local by_globals = setmetatable({}, { __mode = "k" })
  ---@type table<string, table> a chunk's name -> the `string` of the last scene to load it
  local by_source = setmetatable({}, { __mode = "v" })

  ---@return table? library the `string` of the script that is looking up a method
  local function callers_library()
    local newest = by_source[debug.getinfo(3, "S").source]
    if not newest then return nil end
    local caller = debug.getinfo(3, "f").func
    for index = 1, debug.getinfo(caller, "u").nups do
      local _, value = debug.getupvalue(caller, index)
      if by_globals[value] then return by_globals[value] end
    end
    return newest
  end

  methods = setmetatable({}, {
    by_globals = by_globals,
    by_source = by_source,
    __index = function(_, name)
      local library = callers_library() or hosts_string
      return rawget(library, name)
    end,
  })
  for name, fn in pairs(hosts_string) do
    methods[name] = sandbox.string[name] or fn
  end
  metatable.__index = methods
end

---Lets the chunk called `source` use the functions of its scene's `string` as methods.
---@param source string
---@param globals table
---@param library table
function strings.extend(source, globals, library)
  local registry = getmetatable(methods)
  if not (registry and registry.by_source) then return end -- the host has methods of its own
  registry.by_globals[globals], registry.by_source[source] = library, library
end

return strings
