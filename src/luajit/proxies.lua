-- The values that stand for a scene's in the game. Each use of one is a request to its runtime.
--
-- The world and its agents are tables, whose metatables keep the runtime alive. Any other table is
-- a cdata, since LuaJIT lets only those define `#`, `pairs` and `ipairs`.
local PACKAGE = (...):match "^.*%."
local ffi = require "ffi"
local Runtime = require(PACKAGE .. "runtime") ---@type wits.jit.Runtime
local bodies = require(PACKAGE .. "bodies")
local library = require(PACKAGE .. "library")

local proxies = {}

---The member's name would hide a field, so it is one that no script would use.
local LiveTable = ffi.typeof "struct { const int32_t wits_runtime_number; }"

---@param value any
---@return boolean whether it stands for a table of the scene's
function proxies.is_shared(value) return type(value) == "cdata" and ffi.istype(LiveTable, value) end

---@param proxy any the world, an agent or a table
---@return wits.jit.Runtime
function proxies.runtime_of(proxy)
  if type(proxy) == "table" then return getmetatable(proxy).runtime end
  return Runtime.numbered(proxy.wits_runtime_number)
end

local runtime_of = proxies.runtime_of

local function get(proxy, key) return (runtime_of(proxy):request("get", proxy, key)) end

local function set(proxy, key, value) runtime_of(proxy):request("set", proxy, key, value) end

local function text(proxy)
  local ok, result = pcall(function() return runtime_of(proxy):request("text", proxy) end)
  return ok and result or "a value of a world that is gone"
end

---@param proxy any
---@return fun(): any, any iterator over the fields that it has now
function proxies.pairs(proxy)
  local entries, at = runtime_of(proxy):request_list("entries", { proxy, n = 1 }), -1
  return function()
    at = at + 2
    return entries[at], entries[at + 1]
  end
end

local function next_item(proxy, index)
  local value = get(proxy, index + 1)
  if not rawequal(value, nil) then return index + 1, value end
end

ffi.metatype(LiveTable, {
  __index = get,
  __newindex = set,
  __tostring = text,
  __pairs = proxies.pairs,
  __ipairs = function(proxy) return next_item, proxy, 0 end,
  __len = function(proxy) return (runtime_of(proxy):request("length", proxy)) end,
  __call = function(proxy, ...) return runtime_of(proxy):request("call", proxy, ...) end,
})

---@param runtime wits.jit.Runtime
---@param find_method fun(proxy: table, key: any): function?
---@return table
local function new_metatable(runtime, find_method)
  local function index(proxy, key) return find_method(proxy, key) or get(proxy, key) end
  return { __index = index, __newindex = set, __tostring = text, runtime = runtime }
end

---No field can hide a method of agents, so they are fetched once for all.
---@param runtime wits.jit.Runtime
---@return table
local function new_agent_metatable(runtime)
  local metatable, methods
  local function fetch_methods(agent)
    local fetched = {}
    for name, method in proxies.pairs(runtime:request("agent_methods", get(agent, "world"))) do
      fetched[name] = method
    end
    bodies.speed_up(fetched, runtime, metatable)
    methods = fetched
    return methods
  end
  metatable = new_metatable(
    runtime,
    function(agent, key) return (methods or fetch_methods(agent))[key] end
  )
  return metatable
end

---@param runtime wits.jit.Runtime
---@param agent_metatable table
---@return table
local function new_world_metatable(runtime, agent_metatable)
  local methods = {}
  bodies.add_bulk_methods(methods, runtime, agent_metatable)

  function methods.require(world, module) return runtime:request("require", world, module) end

  function methods.needs_reload(world) return runtime:request("needs_reload", world) end

  function methods.destroy()
    if not runtime:close() then
      Runtime.raise "a world cannot be destroyed from inside a callback"
    end
  end

  return new_metatable(runtime, function(_, key) return methods[key] end)
end

---@param runtime wits.jit.Runtime
---@return fun(kind: string, item: any): any
function proxies.maker(runtime)
  local agent_metatable = new_agent_metatable(runtime)
  local world_metatable = new_world_metatable(runtime, agent_metatable)
  return function(kind, item)
    if kind == "object" then return LiveTable(runtime.number) end
    if kind == "function" then
      local function proxy(...) return runtime:request("call", proxy, ...) end
      return proxy
    end
    runtime.world = library.wits_runtime_world(runtime.pointer)
    if kind == "world" then return setmetatable({}, world_metatable) end
    local id = tonumber(item.integer) -- twice, since the game may assign to `id`
    return setmetatable({ id = id, wits_id = id }, agent_metatable)
  end
end

return proxies
