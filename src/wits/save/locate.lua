-- Finds the field in which a world holds an object, for a message.
local handles = require "wits.handles"
local machines = require "wits.save.machines"
local names = require "wits.save.names"

local ordered_pairs = require("wits.sandbox")._G.pairs
local identify = require("wits.core").identify
local merged = require("wits.tables").merged

local MOST_STEPS = 16

---A value, and how the search came to it: by a key of its parent, or as a root with a label.
---@alias wits.save.Visit { value: any, parent: wits.save.Visit?, key: any, label: string? }

---@param key any
---@return string
local function step_text(key)
  if type(key) == "string" and key:find "^[%a_][%w_]*$" then return "." .. key end
  if type(key) == "string" then return ("[%q]"):format(key:sub(1, 40)) end
  local is_shown = math.type(key) or type(key) == "boolean" or handles.kind(key) == "wits.agent"
  return ("[%s]"):format(is_shown and tostring(key) or "a " .. type(key))
end

---@param visit wits.save.Visit
---@return string
local function path_text(visit)
  local path, count = "", 0
  while visit.parent do
    count = count + 1
    local step = visit.label or step_text(visit.key)
    path = count <= MOST_STEPS and step .. path or count == MOST_STEPS + 1 and "..." .. path or path
    visit = visit.parent --[[@as wits.save.Visit]]
  end
  local is_agent = handles.kind(visit.value) == "wits.agent"
  return visit.label .. (is_agent and path:gsub("^%.?", "'s field ") or path)
end

---@param agent any
---@return string # such as "agent 3 (bob)"
local function agent_text(agent)
  local id, name = identify(agent)
  return ("agent %d%s"):format(id or 0, name and " (" .. name .. ")" or "")
end

---@param root table as the save has it
---@param places string[] words for each value that the core holds
---@param entries wits.save.Name[]
---@param world wits.World
---@return wits.save.Visit[]
local function roots_of(root, places, entries, world)
  local roots = { { value = root.world, label = "world" } }
  local function add(value, label) roots[#roots + 1] = { value = value, label = label } end
  for _, agent in ipairs(debug.getmetatable(world).__index.agents(world)) do
    add(agent, agent_text(agent))
  end
  for position, value in ipairs(root.held) do
    add(value, places[position] or "a payload")
  end
  for _, write in ipairs(root.writes) do
    local name = names.text(entries, write.name)
    local items = write.items and (write.table or write.items) or {}
    add(write.table and merged(write.values, items) or write.values[1], name)
    add(write.metatable, name .. "<metatable>")
  end
  for _, list in ipairs { root.machines, root.edited } do
    for _, handle in ipairs(list) do
      add(handle, handles.kind(handle) and tostring(handle) or "a machine")
    end
  end
  add(root.overrides, "the overrides of params")
  return roots
end

---@param value table
---@param catalog wits.save.Catalog
---@return table? # what a save has of it
local function fields_of(value, catalog)
  local kind, data = handles.kind(value), handles.unwrap(value)
  if kind == "wits.machine" and (data.is_edited or not catalog.by_value[value]) then
    return merged(value, machines.describe(data), { states = data.by_name })
  end
  if catalog.by_value[value] or kind == "wits.world" or kind == "wits.link" then return nil end
  return merged(data)
end

---@param wanted table<any, any> a set of objects
---@param root table as the save has it
---@param places string[] words for each value that the core holds
---@param entries wits.save.Name[]
---@param catalog wits.save.Catalog
---@return string? place such as "agent 3's field plan.next", of the nearest of them
---@return any object
return function(wanted, root, places, entries, catalog)
  local queue, seen = roots_of(root, places, entries, catalog.scripts.scene.world), {}
  local function add(value, parent, key, label)
    if wanted[value] or type(value) == "table" and not seen[value] then
      queue[#queue + 1] = { value = value, parent = parent, key = key, label = label }
    end
  end
  for _, visit in ipairs(queue) do
    local value = visit.value
    if wanted[value] then return path_text(visit), value end
    local fields = type(value) == "table" and not seen[value] and fields_of(value, catalog)
    if fields then
      seen[value] = true
      for key, field in ordered_pairs(fields) do
        add(field, visit, key)
        add(key, visit, nil, "<key>")
      end
      if not handles.kind(value) then add(debug.getmetatable(value), visit, nil, "<metatable>") end
    end
  end
end
