-- Matches the states and rules of a machine with those of the one that it replaces.

---How a reload changes one machine. Names of states are those of the new machine.
---@class wits.Change
---@field machine wits.Blueprint
---@field renamed? table<string, string> from old names to new
---@field restart? table<string, true>
---@field restart_waiting? table<string, true> only agents with a suspended coroutine there

---@class wits.Matching
---@field states table<integer, integer>
---@field edges table<integer, integer>
---@field restarts table<integer, integer>

local RESTART_IF_WAITING, RESTART = 1, 2
local EMPTY = {}

---@param old wits.Installed
---@param new wits.Installed
---@param renamed table<string, string>
---@return table<integer, integer> matches each new state's position among the old
local function match_states(old, new, renamed)
  local positions, matches = {}, {}
  for position = 1, #old.states do
    local name = old.states[position].name
    positions[renamed[name] or name] = position
  end
  for position = 1, #new.states do
    matches[position] = positions[new.states[position].name]
  end
  return matches
end

---@param old wits.Installed
---@param renamed table<string, string>
---@return table<string|false, integer[]> positions of its rules with a sense, by state, last first
local function old_rules(old, renamed)
  local rules = {}
  for position = #old.edges, 1, -1 do
    if old.edges[position].sense then
      local owner = old.owners[position] or EMPTY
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
---@return table<integer, integer> matches each new rule's position among the old edges
local function match_rules(old, new, renamed, same)
  local rules, matches = old_rules(old, renamed), {}
  for position = 1, #new.edges do
    local sense, owner = new.edges[position].sense, new.owners[position]
    local candidates = sense and rules[owner and owner.name] or EMPTY
    for i = #candidates, 1, -1 do
      if same(old.edges[candidates[i]].sense, sense) then
        matches[position] = table.remove(candidates, i)
        break
      end
    end
  end
  return matches
end

---@param new wits.Installed
---@param change wits.Change
---@return table<integer, integer> restarts by position
local function restarts_of(new, change)
  if not (change.restart or change.restart_waiting) then return EMPTY end
  local restarts = {}
  for position, state in ipairs(new.states) do
    restarts[position] = (change.restart or EMPTY)[state.name] and RESTART
      or (change.restart_waiting or EMPTY)[state.name] and RESTART_IF_WAITING
      or nil
  end
  return restarts
end

---Which old state each new one continues, and which old rule's timers each new rule keeps.
---@param old wits.Installed
---@param new wits.Installed
---@param change wits.Change
---@param same fun(old: any, new: any): boolean
---@return wits.Matching
return function(old, new, change, same)
  local renamed = change.renamed or EMPTY
  return {
    states = match_states(old, new, renamed),
    edges = match_rules(old, new, renamed, same),
    restarts = restarts_of(new, change),
  }
end
