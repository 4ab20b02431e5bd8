-- What a reload means for each state of a machine: renamed, restarted or left alone.

local changes = {}

changes.CALLBACKS = { "enter", "exit", "stay", "reason", "act", "run", "tree" }
local STARTERS = { "enter", "run", "tree" }
local COROUTINES = { "run", "tree" }

---@param likeness wits.scene.Likeness
---@param keys string[]
---@return boolean
local function agree(likeness, keys, old, new)
  for _, key in ipairs(keys) do
    if not likeness:same(old[key], new[key]) then return false end
  end
  return true
end

---@return table[] # the states of `machine` that have a callback and no namesake in `other`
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
---@param edits wits.scene.Likeness
---@return table<string, string>
local function find_renames(edits, old, new)
  local removed, renamed = unmatched(old, new), {}
  for _, state in ipairs(unmatched(new, old)) do
    local matches = {}
    for _, candidate in ipairs(removed) do
      if agree(edits, changes.CALLBACKS, candidate, state) then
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
---@param edits wits.scene.Likeness between the old load and the new
---@param drift wits.scene.Likeness between the old load and what has become of it
---@return wits.Change
function changes.between(old, new, edits, drift)
  local renamed, restart, restart_waiting = find_renames(edits, old, new), {}, {}
  for _, state in ipairs(old.states) do
    local heir = new.by_name[renamed[state.name] or state.name]
    if heir and not agree(edits, STARTERS, state, heir) then
      restart[heir.name] = true
    elseif heir and not agree(drift, COROUTINES, state, state) then
      restart_waiting[heir.name] = true
    end
  end
  return { machine = new, renamed = renamed, restart = restart, restart_waiting = restart_waiting }
end

---Withdraws the restarts of waiting coroutines that a later `drift` finds no reason for.
---@param old wits.Blueprint
---@param change wits.Change
---@param drift wits.scene.Likeness
function changes.spare_waiting(old, change, drift)
  for _, state in ipairs(old.states) do
    local name = change.renamed[state.name] or state.name
    if change.restart_waiting[name] and agree(drift, COROUTINES, state, state) then
      change.restart_waiting[name] = nil
    end
  end
end

return changes
