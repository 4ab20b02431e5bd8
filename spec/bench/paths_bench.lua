-- world:path, with its table of points, against libtcod's A*. The maps are generated, unless MAPS
-- names a folder with Moving AI's own and their .scen files.
local harness = require "harness"
local levels = require "levels"
local meter = require "meter"
local wits = require "wits"

local PROBLEMS = 150
local KINDS = {
  { name = "rooms", original = "8room_000", least = 30 },
  { name = "maze", original = "maze512-8-0", least = 250 },
  { name = "random", original = "random512-10-0", least = 14 },
}

local function find_path(world, ends)
  return world:path(ends[1] + 0.5, ends[2] + 0.5, ends[3] + 0.5, ends[4] + 0.5)
end

-- Pairs of cells, drawn at random, with a way between them.
local function generate(kind)
  math.randomseed(1)
  local map = ("%s/spec/bench/%s.map"):format(harness.build, kind.name)
  assert(assert(io.open(map, "w")):write(levels[kind.name]())):close()
  local world, problems = wits.world { map = map }, {}
  while #problems < PROBLEMS do
    local ends = {}
    for i = 1, 4 do
      ends[i] = math.random(0, world.map.width - 1)
    end
    if find_path(world, ends) then problems[#problems + 1] = ends end
  end
  return map, problems, "generated " .. kind.name
end

-- An even sample of the scenario file, which is in order of length.
local function read(kind, folder)
  local map, all, problems = ("%s/%s.map"):format(folder, kind.original), {}, {}
  for line in io.lines(map .. ".scen") do
    local ends = { line:match "(%d+)%s+(%d+)%s+(%d+)%s+(%d+)%s+[%d.]+%s*$" }
    if #ends == 4 then all[#all + 1] = ends end
  end
  for i = 1, PROBLEMS do
    problems[i] = all[math.ceil((i - 0.5) / PROBLEMS * #all)]
  end
  return map, problems, kind.original
end

-- wits learns a map as it searches, so each round has a new world.
local function run_wits(map, problems)
  local world = wits.world { map = map }
  local lengths, start = {}, meter.thread_clock()
  for i, ends in ipairs(problems) do
    lengths[i] = select(2, assert(find_path(world, ends)))
  end
  return { seconds = meter.thread_clock() - start, lengths = lengths }
end

local function run_peer(map, problems)
  local words = {}
  for _, ends in ipairs(problems) do
    table.move(ends, 1, 4, #words + 1, words)
  end
  return harness.result_of(harness.program "tcod_paths", map, table.unpack(words))
end

return function(report)
  local folder = os.getenv "MAPS" or ""
  for _, kind in ipairs(KINDS) do
    local map, problems, title = (folder == "" and generate or read)(kind, folder)
    local ours, theirs = harness.best_of(
      3,
      function() return run_wits(map, problems) end,
      function() return run_peer(map, problems) end
    )
    for i = 1, PROBLEMS do
      harness.check_same("the length of a path", ours.lengths[i], theirs.lengths[i], 1e-3)
    end
    report {
      work = "a path on " .. title,
      wits = harness.time(ours.seconds / PROBLEMS),
      peer = harness.time(theirs.seconds / PROBLEMS) .. ", libtcod",
      ratio = theirs.seconds / ours.seconds,
      least = kind.least,
    }
  end
end
