-- The order of `next` differs between processes, and between tables of different sizes.
local refuses = require "spec.support.refuses"
local wits = require "wits"

local function with_room(fields, room)
  local copy = {}
  for filler = 1, room do
    copy[filler + 0.5] = true
  end
  for key, value in pairs(fields) do
    copy[key] = value
  end
  for filler = 1, room do
    copy[filler + 0.5] = nil
  end
  return copy
end

describe("of several mistakes in one table, an error always names", function()
  local world, agent

  before_each(function()
    world = wits.world()
    agent = world:spawn {}
  end)

  local function spawn(options) world:spawn(options) end
  local function set(settings) agent:set(settings) end
  local function seek(options) agent:seek(1, 1, options) end

  local function always(words, call, fields)
    for room = 0, 200, 8 do
      assert.error_matches(function() call(with_room(fields, room)) end, words, 1, true)
    end
  end

  it("the first unknown key in the alphabet", function()
    for _, call in ipairs { spawn, set, seek } do
      always("'apple'", call, { pear = 1, apple = 1, fig = 1, plum = 1, [true] = 1, x = "far" })
      always("not 2.25", call, { [true] = 1, [7.25] = 1, [2.25] = 1, [{}] = 1 })
    end
  end)

  it("the same wrong setting", function()
    for _, call in ipairs { spawn, set } do
      always("y must be", call, { speed = -1, y = "far", radius = -1, driven = 1, visible = 1 })
    end
  end)

  it("the first reserved name among the data", function()
    local function spawn_with(data) world:spawn { data = data } end
    always("'flee' is a method", spawn_with, { x = 1, id = 1, flee = 1, state = 1, hp = 1 })
  end)

  it("a key that only starts like a known one", function()
    refuses("unknown setting", function() agent:set { ["x\0y"] = 1 } end)
  end)
end)
