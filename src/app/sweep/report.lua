-- What a sweep says at its end: how many runs it made, their summary, and their faults.
local csv = require "wits.app.sweep.csv"
local summarise = require "wits.app.sweep.summary"
local terminal = require "wits.app.cli.terminal"

local MOST_FAULTS = 5

---@param results wits.Results
---@return wits.Row[] examples the first run to fault at each place
---@return table<wits.Row, integer> counts
---@return integer total
local function faults_of(results)
  local examples, by_place, counts, total = {}, {}, {}, 0
  for _, index in ipairs(results:done()) do
    local row = results.rows[index]
    local place = row.fault and (row.fault:match "^[^\n]-:%d+:" or row.fault)
    if place then
      if not by_place[place] then table.insert(examples, row) end
      by_place[place] = by_place[place] or row
      counts[by_place[place]], total = (counts[by_place[place]] or 0) + 1, total + 1
    end
  end
  return examples, counts, total
end

---@param file file*
---@param results wits.Results
---@return boolean faulted
return function(file, results)
  local examples, counts, total = faults_of(results)
  local faulted = total > 0 and (", of which %d faulted"):format(total) or ""
  file:write(terminal.count(#results:done(), "run"), faulted, "\n")
  summarise(file, results)
  for position = 1, math.min(#examples, MOST_FAULTS) do
    local row = examples[position]
    local runs = terminal.paint(file, "red", terminal.count(counts[row], "run") .. " faulted")
    local message, command =
      terminal.plain(csv.text(row.fault)), terminal.plain(row.reproduce or "")
    terminal.write(file, "\n", runs, (": %s\n  %s\n"):format(message, command))
  end
  local others = #examples - MOST_FAULTS
  if others > 0 then
    file:write(("\nand faults at %s\n"):format(terminal.count(others, "other place")))
  end
  return total > 0
end
