-- What the window shows of a game.
local Driver = require "spec.support.driver"
local Follower = require "wits.app.replay.follower"
local Server = require "wits.debug.server"
local Session = require "wits.app.session"
local pictures = require "wits.debug.picture"
local support = require "spec.recording.support"
local wits = require "wits"
local worlds = require "wits.world"

local folder
before_each(function() folder = support.scene() end)
after_each(function() folder:remove() end)

describe("the picture of a level", function()
  local function picture_of(world)
    return pictures.of(Server.new(world), { blend = 1, routes = false })
  end

  it("has the walls that an engine gave, in place of any map's", function()
    for _, world in ipairs { wits.world(), wits.load(folder.path) } do
      worlds.internals(world).core.set_walls(-1, 2, 3, 2, "\1\0\0\0\0\7")
      local picture = picture_of(world)
      assert.same({ -1, 2, 2, 4 }, picture.floor)
      assert.same({ 3, "\1\0\0\0\0\1" }, { picture.level.grid.width, picture.level.grid.walls })
      worlds.internals(world).core.set_walls(0, 0, 0, 0)
      assert.is_nil(picture_of(world).level.grid)
    end
  end)
end)

describe("a window that follows a game", function()
  it("falls behind in a pause, catches up, and goes on with the game's next run", function()
    local world = support.record(folder)
    local follower = assert(Follower.open(folder:file "run.wits"))
    local log = follower.recording.log
    local session = Session.open(log.settings, nil, log)
    session.timeline.follower = follower
    local driver <close> = Driver.open(nil, { session = session })
    driver:key "ctrl+t"
    world:step(120)
    driver:await "2.0 s behind the game"
    driver:key "ctrl+Return"
    driver:await "Following the game"
    support.finish(world)
    driver:await "the recording ends here"

    world = support.record(folder, { seed = 2 })
    driver:await "the game has started again"
    world:step(5)
    driver:await "tick 5"
    assert.equal(world:hash(), session.connection:request "hash")
    support.finish(world)
  end)
end)

it("says on the timeline where a replay parts from the game", function()
  local world = support.record(folder)
  world:step(2)
  support.finish(world)
  local session = support.open(folder)
  local entries = session.timeline:log().entries
  entries[#entries].hash = "another"
  session.timeline.verifies = true
  session.timeline:jump(2)
  local driver <close> = Driver.open(nil, { session = session })
  driver:key "ctrl+t"
  driver:await "This replay parts from the recorded run by tick 2"
end)
