-- Positions and velocities. These calls never run a script, so the JIT may compile them. Whatever
-- is unusual takes the general way, which also words the errors.
local PACKAGE = (...):match "^.*%."
local ffi = require "ffi"
local Runtime = require(PACKAGE .. "runtime") ---@type wits.jit.Runtime
local library = require(PACKAGE .. "library")

local OK, NO_AGENT = 0, 5
local NAN = 0 / 0

local Ids, Floats = ffi.typeof "uint32_t[?]", ffi.typeof "float[?]"

local capacity = 1
local ids, floats = Ids(capacity), Floats(2 * capacity)

local bodies = {}

---@param settings any
---@return boolean
local function is_only_a_position(settings)
  return type(settings) == "table"
    and type(rawget(settings, "x")) == "number"
    and type(rawget(settings, "y")) == "number"
    and next(settings, (next(settings, (next(settings))))) == nil
end

---Replaces three of the agents' methods with quicker ones.
---@param methods table<string, function>
---@param runtime wits.jit.Runtime
---@param agent_metatable table
function bodies.speed_up(methods, runtime, agent_metatable)
  local function reader(general, read)
    return function(agent)
      local is_ours = getmetatable(agent) == agent_metatable
      if is_ours and read(runtime.world, agent.wits_id, floats) == OK then
        return floats[0], floats[1]
      end
      return general(agent)
    end
  end
  methods.position = reader(methods.position, library.wits_get_position)
  methods.velocity = reader(methods.velocity, library.wits_get_velocity)

  local set, move = methods.set, library.wits_runtime_move
  function methods.set(agent, settings)
    local is_quick = getmetatable(agent) == agent_metatable and is_only_a_position(settings)
    if is_quick and move(runtime.pointer, agent.wits_id, settings.x, settings.y) then return end
    set(agent, settings)
  end
end

---@param runtime wits.jit.Runtime
local function check_arguments(runtime, agents, numbers)
  if not runtime.pointer then Runtime.raise "this world has been destroyed" end
  if type(agents) ~= "table" and type(agents) ~= "cdata" or type(numbers) ~= "table" then
    Runtime.raise "expected a list of agents and a list of numbers"
  end
end

---@return integer count of the agents, whose ids are now in `ids`
local function gather_ids(agent_metatable, agents)
  local count = #agents
  if count > capacity then
    ids, floats, capacity = Ids(2 * count), Floats(4 * count), 2 * count
  end
  local gathered = ids
  for i = 1, count do
    local agent = agents[i]
    if getmetatable(agent) ~= agent_metatable then
      Runtime.raise(("item %d is not an agent of this world"):format(i))
    end
    gathered[i - 1] = agent.wits_id
  end
  return count
end

---Adds the world's methods for many agents at once. An agent that has despawned is skipped.
---@param methods table<string, function>
---@param runtime wits.jit.Runtime
---@param agent_metatable table
function bodies.add_bulk_methods(methods, runtime, agent_metatable)
  local function reader(read)
    return function(_, agents, numbers)
      numbers = numbers or {}
      check_arguments(runtime, agents, numbers)
      local count = gather_ids(agent_metatable, agents)
      local results = floats
      if read(runtime.world, ids, results, count) ~= OK then
        for i = 0, 2 * count - 1 do
          results[i] = tonumber(numbers[i + 1]) or 0
        end
        read(runtime.world, ids, results, count)
      end
      for i = 1, 2 * count, 2 do
        numbers[i], numbers[i + 1] = results[i - 1], results[i]
      end
      return numbers
    end
  end
  methods.positions = reader(library.wits_get_positions)
  methods.velocities = reader(library.wits_get_velocities)

  function methods.set_positions(_, agents, numbers)
    check_arguments(runtime, agents, numbers)
    local count = gather_ids(agent_metatable, agents)
    local positions = floats
    for i = 1, 2 * count, 2 do
      local x, y = numbers[i], numbers[i + 1]
      positions[i - 1], positions[i] =
        type(x) == "number" and x or NAN, type(y) == "number" and y or NAN
    end
    if library.wits_set_positions(runtime.world, ids, positions, count) == OK then return end
    -- The status is that of the last failure, and a despawned agent may hide a bad number.
    for i = 0, count - 1 do
      local status = library.wits_set_positions(runtime.world, ids + i, positions + 2 * i, 1)
      if status ~= OK and status ~= NO_AGENT then
        Runtime.raise(ffi.string(library.wits_last_error(runtime.world)))
      end
    end
  end
end

return bodies
