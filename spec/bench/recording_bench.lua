-- What recording costs an engine that moves 1,000 guards and their players itself.
local harness = require "harness"
local lfs = require "lfs"

local GUARDS, TICKS = 1000, 3600
local SCENE, FILE =
  harness.folder .. "/guards_scene.lua", harness.build .. "/spec/bench/driven.wits"

local function run(host, ...)
  local words = { table.unpack(host) }
  table.move({ SCENE, GUARDS, TICKS, ... }, 1, 4, #words + 1, words)
  return function() return harness.result_of(table.unpack(words)) end
end

local function measure(report, language, host)
  local recorded, plain = harness.best_of(5, run(host, FILE), run(host))
  local replayed =
    harness.output_of(harness.build .. "/wits", "replay", FILE, "--headless", "--json")
  assert(recorded.hash == plain.hash and replayed:find(plain.hash), "the recorded run differs")
  report {
    work = ("recording 1,000 driven guards from %s, a tick"):format(language),
    wits = harness.time(recorded.seconds / TICKS),
    peer = harness.time(plain.seconds / TICKS) .. ", not recording",
    ratio = recorded.seconds / plain.seconds,
    most = 1.2,
  }
  local bytes = lfs.attributes(FILE, "size") / (TICKS * recorded.bodies)
  report {
    work = ("a body moved from %s, in the recording"):format(language),
    wits = ("%.1f bytes"):format(bytes),
    figure = bytes,
    most = 12,
  }
  os.remove(FILE)
end

return function(report)
  measure(report, "C", { harness.program "driving_host" })
  measure(report, "Lua", { "lua5.4", harness.folder .. "/driving_host.lua" })
end
