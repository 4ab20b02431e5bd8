-- Each variant of variants_scene.lua, as a multiple of LuaJIT's tick in the open field.
-- VARIANTS=map,door and GUARDS=10000 in the environment choose among the rows.
local harness = require "harness"
local levels = require "levels"

local TICKS = 300

local VARIANTS = {
  { "plain", most = 0.2 },
  { "bullet_gone", most = 0.2 },
  { "bullet", most = 0.35 },
  { "empty_map", most = 0.3, level = levels.field },
  { "map", most = 1, level = levels.town },
  { "spawn", most = 0.35 },
  { "driven", most = 0.35 },
  { "sees", most = 0.4 },
  { "inertia", most = 0.5 },
  { "tree", most = 0.6 },
  { "door", most = 1.2, level = levels.town },
  { "hunt", most = 1.5, level = levels.town },
  { "push", most = 1.5 },
  { "steer", most = 5 },
  { "game", most = 8, level = levels.town },
}

local function is_chosen(variable, value)
  local chosen = os.getenv(variable)
  return not chosen or ("," .. chosen .. ","):find("," .. value .. ",", 1, true) ~= nil
end

local function measure(variant, guards)
  local options = {
    ticks = TICKS,
    params = { guards = guards, variant = variant[1] },
    map = variant.level and harness.write_map(variant.level, guards),
  }
  local ours, theirs = harness.best_of(
    guards > 10000 and 2 or 5,
    function() return harness.run_scene("variants", options) end,
    function() return harness.run_guards("luajit", guards, TICKS) end
  )
  return {
    work = ("%s, %d guards: a guard-tick, the worst tick"):format(variant[1], guards),
    wits = harness.time(ours.seconds / guards / TICKS) .. ", " .. harness.time(ours.worst),
    peer = harness.time(theirs.seconds / guards / TICKS) .. ", LuaJIT",
    ratio = ours.seconds / theirs.seconds,
    most = variant.most,
  }
end

return function(report)
  for _, guards in ipairs { 10000, 100000 } do
    for _, variant in ipairs(VARIANTS) do
      if is_chosen("GUARDS", guards) and is_chosen("VARIANTS", variant[1]) then
        report(measure(variant, guards))
      end
    end
  end
end
