-- The methods by which a host changes a world, as its recording names them.
local core = require "wits.core"
local handles = require "wits.handles"

local methods = {}

---By the kind of receiver. A number is the position of an argument that the world keeps, such as a
---payload; it copies the rest. `set` is written by the binding, and steps by the records' numbers.
-- stylua: ignore
methods.recorded = {
  ["wits.agent"] = {
    stop = 0, wander = 0, move = 0, seek = 0, pursue = 0, flee = 0, evade = 0, go_to = 0,
    follow = 0, flock = 0, face = 0, add_tag = 0, remove_tag = 0, despawn = 0,
    fire = 3, switch = 3, fire_after = 4,
  },
  ["wits.world"] = {
    spawn = 0, pause = 0, finish = 0, random = 0, noise = 0, tell = 0, set_wall = 0,
    set_terrain = 0, link = 0, distances = 0, press = 0, release = 0, set_pointer = 0,
    require = 0, broadcast = 3,
  },
  ["wits.machine"] = { state = 3, add_transition = 4, remove_state = 0, remove_transition = 0 },
  ["wits.timer"] = { cancel = 0 },
  ["wits.claim"] = { release = 0 },
  ["wits.link"] = { remove = 0 },
}

---Those of wits.Core that are behind wits.claim and wits.forget.
methods.recorded_in_core = { claim = 0, forget = 0 }

---@param receiver any an agent, the world or a handle
---@return table<string, function>
function methods.of(receiver) return debug.getmetatable(receiver).__index end

---What the C API can do, and no method can.
---@type table<string, fun(internals: wits.Internals, ...)>
local OF_THE_C_API = {}

function OF_THE_C_API.set_walls(internals, _, ...) internals.core.set_walls(...) end

function OF_THE_C_API.remove_link(internals, _, id) internals.core.remove_link(id) end

function OF_THE_C_API.forget_id(internals, agent, id)
  for _, memory in ipairs(internals.core.memories(agent)) do
    if (memory.agent and core.identify(memory.agent) or 0) == id then
      internals.core.forget(agent, memory)
    end
  end
end

---Makes a call that a recording has. A file is not to be trusted, so it can name no other.
---@param internals wits.Internals
---@param name string
---@param receiver any
---@return any result
function methods.call(internals, name, receiver, ...)
  if OF_THE_C_API[name] then return OF_THE_C_API[name](internals, receiver, ...) end
  if methods.recorded_in_core[name] then return internals.core[name](receiver, ...) end
  local allowed = methods.recorded[handles.kind(receiver)]
  if allowed and (allowed[name] or name == "set") then
    return methods.of(receiver)[name](receiver, ...)
  end
end

return methods
