-- Saving and loading a crowd of guards, against reloading it and against a tenth as many.
local harness = require "harness"
local meter = require "meter"
local wits = require "wits"

local SCENE = harness.folder .. "/guards_scene.lua"

local function timed(work)
  return function()
    collectgarbage()
    local start = meter.wall_clock()
    assert(work())
    return { seconds = meter.wall_clock() - start }
  end
end

local function measure(world)
  local text = assert(world:save())
  assert(wits.load(SCENE, { saved = text }):hash() == world:hash(), "the loaded world differs")
  local save, load, reload = harness.best_of(
    5,
    timed(function() return world:save() end),
    timed(function() return wits.load(SCENE, { saved = text }) end),
    timed(function() return world:reload() end)
  )
  return { save = save.seconds, load = load.seconds, reload = reload.seconds, bytes = #text }
end

local function crowd_of(guards)
  local world = wits.load(SCENE, { params = { guards = guards, style = "senses" } })
  world:step(60)
  return world
end

return function(report)
  local world = crowd_of(10000)
  local few = measure(world)
  for _, agent in ipairs(world:agents()) do
    agent.route = nil -- its own data
  end
  local bare = measure(world)
  local many = measure(crowd_of(100000))
  for _, work in ipairs { "save", "load" } do
    report {
      work = work .. " 10,000 guards",
      wits = harness.time(few[work]),
      peer = harness.time(few.reload) .. ", a reload",
      ratio = few[work] / few.reload,
      most = 1,
    }
    report {
      work = work .. " them with no data of their own",
      wits = harness.time(bare[work]),
      peer = harness.time(bare.reload) .. ", a reload",
      ratio = bare[work] / bare.reload,
      most = 1,
    }
    report {
      work = work .. " 100,000 guards",
      wits = harness.time(many[work]),
      peer = harness.time(few[work]) .. ", 10,000",
      ratio = many[work] / few[work],
      most = 12,
    }
  end
  report {
    work = "a guard in a save, beyond its own data",
    wits = ("%.0f bytes"):format(bare.bytes / 10000),
    figure = bare.bytes / 10000,
    most = 300,
  }
end
