-- The requests that a host with no Lua 5.4 can make of a scene: the Lua half of src/lua/runtime.
local engine = require "wits.engine"
local misuse = require "wits.misuse"
local sandbox = require "wits.sandbox"
local wits = require "wits"
local worlds = require "wits.world"

local requests = { needs_reload = engine.needs_reload, text = tostring }

function requests.call(fn, ...) return fn(...) end

function requests.get(object, key) return object[key] end

function requests.set(object, key, value) object[key] = value end

function requests.length(object) return #object end

---@return any ... keys and values by turns, in the order that scripts see
function requests.entries(object)
  local entries = {}
  for key, value in sandbox._G.pairs(object) do
    entries[#entries + 1], entries[#entries + 2] = key, value
  end
  return table.unpack(entries)
end

function requests.require(world, module) return world:require(module) end

function requests.module() return wits end

function requests.agent_methods(world) return worlds.internals(world).core.agent_methods() end

---What a script does to an object of the host's, it asks the host to do.
---@param ask fun(request: string, ...): ...
---@return table metatable
local function forwarding_to(ask)
  local function iterate(object)
    local entries, at = { ask("entries", object) }, -1
    return function()
      at = at + 2
      return entries[at], entries[at + 1]
    end
  end
  return {
    __index = function(object, key) return ask("get", object, key) end,
    __newindex = function(object, key, value) ask("set", object, key, value) end,
    __len = function(object) return ask("length", object) end,
    __call = function(object, ...) return ask("call", object, ...) end,
    __tostring = function(object) return ask("text", object) end,
    __pairs = iterate,
    __contents = function(object)
      local contents = {}
      for key, value in iterate(object) do
        contents[key] = value
      end
      return contents
    end,
  }
end

---@param load fun(path: string, options: table): wits.World
---@param ask fun(request: string, ...): ... gives the host's reply
---@return table<string, function> requests
---@return table handles from the handles that the host has to their values, and back
---@return table host_values the same for the host's values, as long as scripts have them
---@return table host_metatable
return function(load, ask)
  local handles, host_values = {}, setmetatable({}, { __mode = "kv" })

  function requests.load(path, options)
    misuse.check_name(path, "the path of a scene")
    if options == nil then options = {} end
    misuse.check_type(options, "table", "the options of wits.load")
    return load(path, options)
  end

  function requests.release(...)
    for _, handle in ipairs { ... } do
      local value = math.type(handle) and handles[handle]
      if value then
        handles[handle], handles[value] = nil, nil
      end
    end
  end

  ---@return integer ... those of the host's handles that the scene no longer has
  function requests.unused(...)
    local unused = {}
    for _, handle in ipairs { ... } do
      if not host_values[handle] then unused[#unused + 1] = handle end
    end
    return table.unpack(unused)
  end

  return requests, handles, host_values, forwarding_to(ask)
end
