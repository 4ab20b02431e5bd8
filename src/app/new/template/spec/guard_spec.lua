-- `wits test` runs this, with no window.
local wits = require "wits"
require "wits.assert"

-- The folder above this file, wherever the specs are started from.
local SCENE = debug.getinfo(1).source:match "^@(.-)[^/]*$" .. ".."

describe("the guard", function()
  local world, guard, player

  before_each(function()
    world = wits.load(SCENE)
    guard, player = assert(world:find("guard")), assert(world:find("player"))
  end)

  it("walks its route while the player keeps away", function()
    player:set { x = 1, y = 15 }
    world:run(5)
    assert.in_state(guard, "patrol")
    assert.within(guard, { 18, 4 }, 0.5)
  end)

  it("chases a player who comes close", function()
    player:set { x = 8, y = 7 }
    world:step()
    assert.in_state(guard, "chase")
  end)

  it("gives up on a player who gets away", function()
    guard:switch("chase", player)
    player:set { x = 23, y = 15 }
    world:step()
    assert.in_state(guard, "patrol")
  end)

  it("sends a caught player home, and goes back to work", function()
    player:set { x = 8, y = 7 }
    world:run(3)
    assert.within(player, player.home, 0)
    assert.equal(1, guard.catches)
    assert.took(guard, "gloat", "patrol")
  end)
end)
