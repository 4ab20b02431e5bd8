-- What a reload means for each state of a machine: renamed, restarted or left alone.

local changes = {}

changes.CALLBACKS = { "enter", "exit", "stay", "reason", "act", "run", "tree" }
local STARTERS = { "enter", "run", "tree" }
local COROUTINES = { "run", "tree" }

---@param equivalence wits.reload.Equivalence
---@param keys string[]
---@return boolean
local function agree(equivalence, keys, old, new)
  for _, key in ipairs(keys) do
    if not equivalence:same(old[key], new[key]) then return false end
  end
  return true
end

---@return table[] # the states of `machine` that have a callback and whose names are not in `other`
local function unmatched(machine, other)
  local states = {}
  for _, state in ipairs(machine.states) do
    local has_callback = false
    for _, key in ipairs(changes.CALLBACKS) do
      has_callback = has_callback or state[key] ~= nil
    end
    if has_callback and not other.by_name[state.name] then states[#states + 1] = state end
  end
  return states
end

---Of several new states with the callbacks of one removed state, the first gets its agents.
---@param old_vs_new wits.reload.Equivalence
---@return table<string, string>
local function find_renames(old_vs_new, old, new)
  local removed, renamed = unmatched(old, new), {}
  for _, state in ipairs(unmatched(new, old)) do
    local matches = {}
    for _, candidate in ipairs(removed) do
      if agree(old_vs_new, changes.CALLBACKS, candidate, state) then
        table.insert(matches, candidate.name)
      end
      if #matches > 1 then break end
    end
    if #matches == 1 then renamed[matches[1]] = renamed[matches[1]] or state.name end
  end
  return renamed
end

---@param old wits.Blueprint
---@param new wits.Blueprint
---@param old_vs_new wits.reload.Equivalence between the old load and the new
---@param loaded_vs_now wits.reload.Equivalence between the old load's snapshot and its values now
---@return wits.Change
function changes.between(old, new, old_vs_new, loaded_vs_now)
  local renamed, restart, restart_waiting = find_renames(old_vs_new, old, new), {}, {}
  for _, state in ipairs(old.states) do
    local replacement = new.by_name[renamed[state.name] or state.name]
    if replacement and not agree(old_vs_new, STARTERS, state, replacement) then
      restart[replacement.name] = true
    elseif replacement and not agree(loaded_vs_now, COROUTINES, state, state) then
      restart_waiting[replacement.name] = true
    end
  end
  return { machine = new, renamed = renamed, restart = restart, restart_waiting = restart_waiting }
end

---Withdraws the restarts of waiting coroutines that a later `loaded_vs_now` finds no reason for.
---@param old wits.Blueprint
---@param change wits.Change
---@param loaded_vs_now wits.reload.Equivalence
function changes.cancel_needless_restarts(old, change, loaded_vs_now)
  for _, state in ipairs(old.states) do
    local name = change.renamed[state.name] or state.name
    if change.restart_waiting[name] and agree(loaded_vs_now, COROUTINES, state, state) then
      change.restart_waiting[name] = nil
    end
  end
end

return changes
