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
---@param new wits.Installed
---@param renamed table<string, string>
---@return table<integer, integer> positions from those of the new states to those of the old
local function former_states(old, new, renamed)
  local positions, former = {}, {}
  for position = 1, #old.states do
    local name = old.states[position].name
    positions[renamed[name] or name] = position
  end
  for position = 1, #new.states do
    former[position] = positions[new.states[position].name]
  end
  return former
end

---@param old wits.Installed
---@param renamed table<string, string>
---@return table<string|false, integer[]> positions of its rules with a sense, by state, last first
local function old_rules(old, renamed)
  local rules = {}
  for position = #old.edges, 1, -1 do
    if old.edges[position].sense then
      local owner = old.owners[position] or NOTHING
      local name = renamed[owner.name] or owner.name or false
      rules[name] = rules[name] or {}
      table.insert(rules[name], position)
    end
  end
  return rules
end

---@param old wits.Installed
---@param new wits.Installed
---@param renamed table<string, string>
---@param same fun(old: any, new: any): boolean
---@return table<integer, integer> positions from those of the new rules to those of the old
local function former_rules(old, new, renamed, same)
  local rules, former = old_rules(old, renamed), {}
  for position = 1, #new.edges do
    local sense, owner = new.edges[position].sense, new.owners[position]
    local candidates = sense and rules[owner and owner.name] or NOTHING
    for rank = #candidates, 1, -1 do
      if same(old.edges[candidates[rank]].sense, sense) then
        former[position] = table.remove(candidates, rank)
        break
      end
    end
  end
  return former
end

---@param new wits.Installed
---@param change wits.Change
---@return table<integer, integer> restarts by position
local function restarts_of(new, change)
  if not (change.restart or change.restart_waiting) then return NOTHING end
  local restarts = {}
  for position, state in ipairs(new.states) do
    restarts[position] = (change.restart or NOTHING)[state.name] and RESTART
      or (change.restart_waiting or NOTHING)[state.name] and RESTART_IF_WAITING
      or nil
  end
  return restarts
end

---Which old state each new one continues, and which old rule's timers each new rule keeps.
---@param old wits.Installed
---@param new wits.Installed
---@param change wits.Change
---@param same fun(old: any, new: any): boolean
return function(old, new, change, same)
  local renamed = change.renamed or NOTHING
  return {
    states = former_states(old, new, renamed),
    edges = former_rules(old, new, renamed, same),
    restarts = restarts_of(new, change),
  }
end
