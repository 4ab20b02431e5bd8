-- The tables of `wits run --profile`.
local terminal = require "wits.app.cli.terminal"

local MOST_ROWS = 20

local PHASES = {
  timers = "input and fire_after",
  update = "the scene's update",
  senses = "senses checked in bulk",
  brains = "rules, callbacks, trees",
  motion = "orders, avoidance, walls",
}

---@param seconds number
local function duration(seconds)
  for _, unit in ipairs { "s", "ms", "µs" } do
    if seconds >= 1 then return ("%.1f %s"):format(seconds, unit) end
    seconds = seconds * 1000
  end
  return ("%.0f ns"):format(seconds)
end

local function share(seconds, total) return ("%.1f%%"):format(100 * seconds / total) end

---@param profile wits.Profile
local function phase_rows(profile, total, ticks)
  local rows = { { "phase", "time", "share", "a tick", "" } }
  for _, phase in ipairs(profile.phases) do
    local name, seconds = phase.name, phase.seconds
    local each, meaning = duration(seconds / ticks), PHASES[name] or ""
    table.insert(rows, { name, duration(seconds), share(seconds, total), each, meaning })
  end
  table.insert(rows, { "all", duration(total), "", duration(total / ticks) })
  return rows
end

---@param profile wits.Profile
local function cost_rows(profile, total)
  local rows = { { "machine", "state", "callback", "time", "share", "calls", "a call", "where" } }
  for position = 1, math.min(#profile.costs, MOST_ROWS) do
    local cost = profile.costs[position]
    table.insert(rows, {
      cost.machine,
      cost.state or "(any)",
      cost.callback,
      duration(cost.seconds),
      share(cost.seconds, total),
      tostring(cost.calls),
      duration(cost.seconds / cost.calls),
      cost.where or "",
    })
  end
  return rows
end

---@param file file*
---@param profile wits.Profile
---@param ticks integer
return function(file, profile, ticks)
  local total = 0
  for _, phase in ipairs(profile.phases) do
    total = total + phase.seconds
  end
  file:write(("Profile of %s\n"):format(terminal.count(ticks, "tick")))
  if ticks == 0 or total == 0 then return end
  file:write "\n"
  terminal.table(file, "<>>><", phase_rows(profile, total, ticks))
  if not profile.costs[1] then return end
  file:write "\n"
  terminal.table(file, "<<<>>>><", cost_rows(profile, total))
  local others = #profile.costs - MOST_ROWS
  if others > 0 then file:write(("and %s\n"):format(terminal.count(others, "cheaper callback"))) end
end
