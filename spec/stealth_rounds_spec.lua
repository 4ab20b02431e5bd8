local wits = require "wits"
require "wits.assert"

describe("a new round of the stealth scene", function()
  it("starts at R, with everyone in place and the same one playing", function()
    local world = wits.load "scripts/stealth"
    local player, guard = world:find "player", world:find "hall"
    local den, guards = { player:position() }, #world:agents "guard"
    for _, state in ipairs { "demo", "played" } do
      player:switch(state)
      player:set { x = 8, y = 18 }
      player.flashes, player.has_jewel = 0, true
      world:press "r"
      world:step()
      world:release "r"
      assert.in_state(player, state)
      assert.within(player, den, 0.1)
      assert.same({ 3, false, guards }, { player.flashes, player.has_jewel, #world:agents "guard" })
    end
    assert.is_false(guard:exists())
  end)
end)
