-- The bytes that a guard takes, in some variants of variants_scene.lua.
local harness = require "harness"
local levels = require "levels"

local VARIANTS = { { "plain" }, { "map", level = levels.town }, { "push" }, { "steer" } }

local function bytes_for_each(variant, guards)
  local result = harness.run_scene("variants", {
    ticks = 300,
    params = { guards = guards, variant = variant[1] },
    map = variant.level and harness.write_map(variant.level, guards),
    weigh = true,
  })
  return (result.bytes - result.own_bytes) / result.agents
end

return function(report)
  for _, variant in ipairs(VARIANTS) do
    for _, guards in ipairs { 5000, 10000, 100000 } do
      local each = bytes_for_each(variant, guards)
      report {
        work = ("%s, %d guards: a guard, beyond its own data"):format(variant[1], guards),
        wits = ("%.0f bytes"):format(each),
        figure = each,
        most = 700,
      }
    end
  end
end
