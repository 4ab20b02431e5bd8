-- What play wrote into classes and walls, as the timeline goes back and forth over a reload.
local new_folder = require "spec.support.folder"
local process = require "spec.support.process"
local support = require "spec.timeline.support"

local FILES = {
  ["yard.map"] = "type octile\nheight 1\nwidth 3\nmap\n...\n",
  ["coin.lua"] = [[local Coin = { minted = 0, worth = 1 }
    function Coin:new()
      self.__index, self.minted = self, self.minted + 1
      return setmetatable({}, self)
    end
    return Coin]],
  ["main.lua"] = [[local Coin = require "coin"
    return {
      world = { map = "yard.map" },
      setup = function(world) world:set_wall(2, 0, true) end,
      update = function(world) world.data.coin = Coin:new() end,
      report = function(world)
        local coin = world.data.coin
        return { minted = coin.minted, worth = coin.worth, door = world:is_wall(2, 0) }
      end,
    }]],
}

describe("what a reload carried over", function()
  it("is the same after a rewind, after a redo from a pin, and in a recording", function()
    local folder <close> = new_folder(FILES)
    local session <close> = support.open(folder.path)
    assert(session.timeline:start_recording(folder:file "run.wits"))
    session:advance(20)
    folder:edit("coin.lua", "worth = 1", "worth = 2")
    folder:edit("yard.map", "...", "@..")
    assert(session.timeline:reload())
    session:advance(20)
    local hash = support.hash(session)
    assert.same({ minted = 40, worth = 2, door = true }, session:result().report)

    session.timeline:jump(5)
    session.timeline:jump(40)
    assert.equal(hash, support.hash(session))

    session.timeline:set_pin(30)
    folder:edit("coin.lua", "worth = 2", "worth = 3")
    assert.matches("redid 10 ticks", (session.timeline:reload()))
    assert.same({ minted = 40, worth = 3, door = true }, session:result().report)

    assert(session.timeline:stop_recording())
    local ran = process.wits { "replay", folder:file "run.wits", "--headless", "--json" }
    assert.same({ 0, "" }, { ran.status, ran.err })
    assert.matches('"minted":40', ran.out)
  end)
end)
