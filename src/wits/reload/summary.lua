-- Says in a line or a few what a reload did.
local misuse = require "wits.misuse"

local summary = {}

local MOST_NAMES = 6

---@param count integer
---@param noun string
---@return string
function summary.count(count, noun) return count .. " " .. noun .. (count == 1 and "" or "s") end

local function agents(count) return summary.count(count, "agent") end

---@param old wits.scene.Scripts
---@param new wits.scene.Scripts
---@param map string? the map's path, if that was read anew
---@return string
function summary.files(old, new, map)
  local names = { map and map:match "[^/]*$" }
  for source, chunk in pairs(new.chunks) do
    local earlier = old.chunks[source]
    local is_edited = not earlier or earlier.text ~= chunk.text
    if is_edited and source:sub(1, 1) == "@" then names[#names + 1] = source:sub(2) end
  end
  table.sort(names)
  return "reloaded " .. (names[1] and table.concat(names, ", ") or "with no script changed")
end

---@param notes string[]
---@param cells integer how many lost a change made at run time
---@param fields integer how many in `world.map` did
function summary.add_dropped(notes, cells, fields)
  local dropped = "dropped run-time changes to "
  if cells > 0 then notes[#notes + 1] = dropped .. summary.count(cells, "cell") end
  if fields > 0 then
    notes[#notes + 1] = dropped .. summary.count(fields, "field") .. " of world.map"
  end
end

---@param notes string[]
---@param names string[] of the module-level variables and fields that lost what the run put there
function summary.add_resets(notes, names)
  if not names[1] then return end
  local shown = math.min(#names, MOST_NAMES)
  local rest = #names > shown and (" and %d more"):format(#names - shown) or ""
  notes[#notes + 1] = "reset what play had changed in "
    .. table.concat(names, ", ", 1, shown)
    .. rest
end

---@param notes string[]
---@param change wits.Change
function summary.add_renames(notes, change)
  local former = {}
  for old, new in pairs(change.renamed) do
    former[new] = old
  end
  for _, state in ipairs(change.machine.states) do
    local old = former[state.name]
    if old then notes[#notes + 1] = ("%s renamed to %s"):format(old, state.name) end
  end
end

---@param notes string[]
---@param outcome wits.SwapCounts what the swap of machines returned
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

---Warns of old code, if there is any.
---@param notes string[]
---@param count integer? of the holders, unless `holder` is a name
---@param holder string such as "agent" or "world.data"
---@param example function?
function summary.add_stale(notes, count, holder, example)
  if not example then return end
  local subject = count and summary.count(count, holder) or holder
  local verb = (count or 1) == 1 and "holds" or "hold"
  local format = "warning: %s still %s old code (a function made at %s)"
  notes[#notes + 1] =
    format:format(subject, verb, misuse.where_defined(example) or "the top of a script")
end

return summary
