-- Matches the states and rules of a machine with those of the one that it replaces.

---How a reload changes one machine. Names of states are those of the new machine.
---@class wits.Change
---@field machine wits.Blueprint
---@field renamed? table<string, string> from old names to new
---@field restart? table<string, true>
---@field restart_waiting? table<string, true> only agents with a suspended coroutine there

local RESTART_IF_WAITING, RESTART = 1, 2
local NOTHING = {}

---@param old wits.Installed
---@param new_name fun(state: wits.State|false): any the name, or false for the machine itself
---@return table<string|false, integer[]> positions of its rules with a sense, by state, last first
local function old_rules(old, new_name)
  local rules = {}
  for position = #old.edges, 1, -1 do
    local owner = new_name(old.owners[position])
    local positions = rules[owner] or {}
    if old.edges[position].sense then positions[#positions + 1] = position end
    rules[owner] = positions
  end
  return rules
end

---Which old state each new one continues, and which old rule's timers each new rule keeps.
---@param old wits.Installed
---@param new wits.Installed
---@param change wits.Change
---@param same fun(old: any, new: any): boolean
local function trace_lineage(old, new, change, same)
  local function new_name(state)
    return state and ((change.renamed or NOTHING)[state.name] or state.name)
  end
  local lineage, positions = { states = {}, edges = {}, restarts = {} }, {}
  for position, state in ipairs(old.states) do
    positions[new_name(state)] = position
  end
  for position, state in ipairs(new.states) do
    lineage.states[position] = positions[state.name]
    lineage.restarts[position] = (change.restart or NOTHING)[state.name] and RESTART
      or (change.restart_waiting or NOTHING)[state.name] and RESTART_IF_WAITING
      or nil
  end
  local rules = old_rules(old, new_name)
  for position, edge in ipairs(new.edges) do
    local owner = new.owners[position]
    local candidates = edge.sense and rules[owner and owner.name] or NOTHING
    for rank = #candidates, 1, -1 do
      if same(old.edges[candidates[rank]].sense, edge.sense) then
        lineage.edges[position] = table.remove(candidates, rank)
        break
      end
    end
  end
  return lineage
end

return trace_lineage
