-- Says in a line or a few what a reload did.

local summary = {}

---@param count integer
---@return string
local function agents(count) return count == 1 and "1 agent" or count .. " agents" end

---@param old wits.scene.Scripts
---@param new wits.scene.Scripts
---@return string
function summary.files(old, new)
  local names = {}
  for source, chunk in pairs(new.chunks) do
    local earlier = old.chunks[source]
    local is_edited = not earlier or earlier.text ~= chunk.text
    if is_edited and source:sub(1, 1) == "@" then names[#names + 1] = source:sub(2) end
  end
  table.sort(names)
  return "reloaded " .. (names[1] and table.concat(names, ", ") or "with no script changed")
end

---@param notes string[]
---@param change wits.Change
function summary.add_renames(notes, change)
  for _, state in ipairs(change.machine.states) do
    for old, new in pairs(change.renamed) do
      if new == state.name then notes[#notes + 1] = ("%s renamed to %s"):format(old, new) end
    end
  end
end

---@param notes string[]
---@param outcome wits.Tally what the swap of machines returned
function summary.add_outcome(notes, outcome)
  for _, entry in ipairs(outcome) do
    if entry.restarted > 0 then
      notes[#notes + 1] = ("%s restarted in %s"):format(agents(entry.restarted), entry.state)
    end
    if entry.moved > 0 then
      notes[#notes + 1] = ("%s left the removed state %s"):format(agents(entry.moved), entry.state)
    end
  end
  if outcome.resumed > 0 then notes[#notes + 1] = agents(outcome.resumed) .. " resumed" end
end

---@param holders string such as "world.data"
---@param verb string
---@param fn function
---@return string
local function warning(holders, verb, fn)
  local info = debug.getinfo(fn, "S")
  local format = "warning: %s still %s old code (a function made at %s:%d)"
  return format:format(holders, verb, info.short_src, info.linedefined)
end

---@param count integer
---@param example function
---@return string
function summary.stale_agents(count, example)
  return warning(agents(count), count == 1 and "holds" or "hold", example)
end

---@param example function
---@return string
function summary.stale_data(example) return warning("world.data", "holds", example) end

return summary
