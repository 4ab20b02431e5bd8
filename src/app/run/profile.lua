-- The tables of `wits run --profile`.
local terminal = require "wits.app.cli.terminal"

local MOST_ROWS = 20

local PHASES = {
  timers = "input and fire_after",
  update = "the scene's update",
  senses = "forecasts for sleepers",
  brains = "rules, callbacks, trees",
  paths = "searches, tracking",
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

---@param tick wits.SlowTick
local function whole(tick)
  local seconds = 0
  for _, phase in ipairs(tick) do
    seconds = seconds + phase
  end
  return duration(seconds)
end

---@param profile wits.Profile
local function phase_rows(profile, total, ticks)
  local slow, worst = assert(profile.percentile_99), assert(profile.worst)
  local rows = { { "phase", "time", "share", "a tick", "99th", "worst", "" } }
  for position, phase in ipairs(profile.phases) do
    table.insert(rows, {
      phase.name,
      duration(phase.seconds),
      share(phase.seconds, total),
      duration(phase.seconds / ticks),
      duration(slow[position]),
      duration(worst[position]),
      PHASES[phase.name] or "",
    })
  end
  local each = duration(total / ticks)
  table.insert(rows, { "all", duration(total), "", each, whole(slow), whole(worst) })
  table.insert(rows, { "at tick", "", "", "", tostring(slow.tick), tostring(worst.tick) })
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
  terminal.table(file, "<>>>>><", phase_rows(profile, total, ticks))
  if not profile.costs[1] then return end
  file:write "\n"
  terminal.table(file, "<<<>>>><", cost_rows(profile, total))
  local others = #profile.costs - MOST_ROWS
  if others > 0 then file:write(("and %s\n"):format(terminal.count(others, "cheaper callback"))) end
end
