-- 100,000 guards for 300 ticks from their spawning: guards_scene.lua against guards.lua.
local harness = require "harness"

local GUARDS, TICKS = 100000, 300

-- wits keeps positions in floats and the peer in doubles, so a few close calls differ.
local TRANSITIONS_DIFFER_BY = 0.01

local STYLES = {
  { name = "senses", peer = "LuaJIT", command = "luajit", least = 8 },
  { name = "callbacks", peer = "Lua 5.4", command = "lua5.4", least = 2 },
}

local function per_guard_tick(result) return harness.time(result.seconds / GUARDS / TICKS) end

return function(report)
  for _, style in ipairs(STYLES) do
    local options = { ticks = TICKS, params = { guards = GUARDS, style = style.name } }
    local ours, theirs = harness.best_of(
      3,
      function() return harness.run_scene("guards", options) end,
      function() return harness.run_guards(style.command, GUARDS, TICKS) end
    )
    harness.check_same("transitions", ours.transitions, theirs.transitions, TRANSITIONS_DIFFER_BY)
    report {
      work = ("guards with %s, a guard-tick"):format(style.name),
      wits = per_guard_tick(ours),
      peer = ("%s, %s"):format(per_guard_tick(theirs), style.peer),
      ratio = theirs.seconds / ours.seconds,
      least = style.least,
    }
    report {
      work = "  median and 99th percentile tick",
      wits = ("%s, %s"):format(harness.time(ours.median), harness.time(ours.percentile_99)),
    }
  end
end
