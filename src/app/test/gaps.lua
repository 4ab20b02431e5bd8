-- The report of `wits test --transitions`.
local misuse = require "wits.misuse"
local locations = require "wits.app.cli.locations"
local terminal = require "wits.app.cli.terminal"

local MISSES = {
  state = "no spec entered state '%s'",
  edge = "no spec took %s",
  action = "no spec ran action %s",
}

---@alias wits.Score table<"state"|"edge"|"action", { hit: integer, all: integer }>

---@return wits.Score
local function new_score()
  local function none() return { hit = 0, all = 0 } end
  return { state = none(), edge = none(), action = none() }
end

local function percent(count) return count.all == 0 and 100 or 100 * count.hit / count.all end

---Rounds down, so that 100% means all.
---@param score wits.Score
---@param kind string
local function describe_count(score, kind)
  local count = score[kind]
  local all = terminal.count(count.all, kind)
  return ("%d of %s (%g%%)"):format(count.hit, all, math.floor(percent(count) * 10) / 10)
end

---@param score wits.Score
local function describe(score)
  return describe_count(score, "state") .. ", " .. describe_count(score, "edge")
end

---@param file file*
---@param machine wits.Covered
---@param total wits.Score
local function write_machine(file, machine, total)
  local score, lines = new_score(), {}
  locations.sort(machine.marks)
  for _, mark in ipairs(machine.marks) do
    for _, count in ipairs { score[mark.kind], total[mark.kind] } do
      count.hit, count.all = count.hit + (mark.hit and 1 or 0), count.all + 1
    end
    local line = ("  %s: %s"):format(mark.where, MISSES[mark.kind]:format(mark.text))
    if not mark.hit then table.insert(lines, terminal.plain(line) .. "\n") end
  end
  local title = terminal.plain(("%s (%s): %s"):format(machine.name, machine.where, describe(score)))
  terminal.write(
    file,
    terminal.paint(file, lines[1] and "yellow" or "green", title),
    "\n",
    table.concat(lines)
  )
end

---Specs of reloading copy a scene, edit it and remove it.
---@param machine wits.Covered
local function has_gone(machine) return machine.on_disk and not locations.exists(machine.where) end

---@param file file*
---@param tally wits.Coverage
---@return number? percent the lower of the states' and the edges'; none without a machine
return function(file, tally)
  local machines, total = {}, new_score()
  for _, identity in ipairs(misuse.keys(tally)) do
    if not has_gone(tally[identity]) then table.insert(machines, tally[identity]) end
  end
  locations.sort(machines)
  file:write "\n"
  for _, machine in ipairs(machines) do
    write_machine(file, machine, total)
  end
  if total.action.all > 0 then file:write("Trees: ", describe_count(total, "action"), "\n") end
  file:write("Transitions: ", machines[1] and describe(total) or "no spec used a machine", "\n")
  return machines[1] and math.min(percent(total.state), percent(total.edge))
end
