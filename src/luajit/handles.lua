-- What each side holds of the other's: the scene's values behind proxies, and the game's by number.
-- Neither collector sees the other's heap, so a sweep now and then lets go of what is unused.

local WEAK_KEYS, WEAK_VALUES = { __mode = "k" }, { __mode = "v" }
local FEWEST_TO_SWEEP = 256

---The proxies of every world, so that one of another world is not taken for a value of the game's.
---@type table<any, true>
local all_proxies = setmetatable({}, WEAK_KEYS)

---@class wits.jit.Handles
---@field originals table<table, any> the proxy for each copy that a running function was given
---@field new_proxy fun(kind: string, item: any): any
---@field private proxies table<integer, any>
---@field private handles table<any, integer> by proxy
---@field private held table<integer, any> all the scene's handles: an agent that lives, or true
---@field private host_values table<integer, any>
---@field private host_handles table<any, integer>
---@field private last_handle integer
---@field private until_sweep integer new handles
local Handles = {}
Handles.__index = Handles

---@return wits.jit.Handles
function Handles.new()
  local self = { held = {}, host_values = {}, host_handles = {}, originals = {} }
  self.proxies, self.handles = setmetatable({}, WEAK_VALUES), setmetatable({}, WEAK_KEYS)
  self.last_handle, self.until_sweep = 0, FEWEST_TO_SWEEP
  return setmetatable(self, Handles)
end

---@param value any
---@return boolean
function Handles.is_proxy(value) return all_proxies[value] or false end

---The world and its agents keep their proxies, so that a weak table of the game's keeps them too.
---@param handle integer
---@param kind string
---@param item any
---@return any proxy
function Handles:proxy(handle, kind, item)
  local proxy = self.proxies[handle]
  if rawequal(proxy, nil) then
    proxy = self.new_proxy(kind, item)
    self.proxies[handle], self.handles[proxy], all_proxies[proxy] = proxy, handle, true
    self.held[handle] = kind ~= "agent" and kind ~= "world" or proxy
    self.until_sweep = self.until_sweep - 1
  end
  return proxy
end

---@param value any
---@return integer? handle if the value is a proxy
function Handles:of_proxy(value)
  local handle = self.handles[value]
  if handle or not all_proxies[value] then return handle end
  error("a value that belongs to another world cannot be given to this one", 0)
end

---@param value any
---@return integer handle
function Handles:of_host_value(value)
  if not self.host_handles[value] then
    self.last_handle, self.until_sweep = self.last_handle + 1, self.until_sweep - 1
    self.host_values[self.last_handle], self.host_handles[value] = value, self.last_handle
  end
  return self.host_handles[value]
end

---@param handle integer
---@return any
function Handles:host_value(handle) return self.host_values[handle] end

---@return boolean
function Handles:is_sweep_due() return self.until_sweep <= 0 end

---@param request fun(name: string, values: wits.jit.Values): wits.jit.Values
---@param is_gone fun(proxy: any): boolean whether it is an agent that has despawned
function Handles:sweep(request, is_gone)
  local released, offered, kept = { n = 0 }, { n = 0 }, 0
  for handle, held in pairs(self.held) do
    if rawequal(self.proxies[handle], nil) then
      released.n, released[released.n + 1], self.held[handle] = released.n + 1, handle, nil
    elseif held ~= true and is_gone(held) then
      self.held[handle] = true
    else
      kept = kept + 1
    end
  end
  for handle in pairs(self.host_values) do
    offered.n, offered[offered.n + 1] = offered.n + 1, handle
  end
  self.until_sweep = FEWEST_TO_SWEEP + math.floor((kept + offered.n) / 2)
  request("release", released)
  for _, handle in ipairs(request("unused", offered)) do
    self.host_handles[self.host_values[handle]], self.host_values[handle] = nil, nil
  end
end
-- Any call may sweep, even one from a finalizer. There, a compiled loop over `pairs` can spin for
-- ever in older builds of LuaJIT, such as Debian 12's.
require("jit").off(Handles.sweep)

return Handles
