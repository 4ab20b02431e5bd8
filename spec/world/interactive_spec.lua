local wits = require "wits"

describe("world.interactive", function()
  it("is false unless the host says otherwise", function()
    assert.is_false(wits.world().interactive)
    assert.is_false(wits.load("scripts/patrol").interactive)
    assert.is_true(wits.load("scripts/patrol", { interactive = true }).interactive)
  end)

  it("cannot be assigned", function()
    local world = wits.world()
    assert.error_matches(function() world.interactive = true end, "read%-only")
    assert.is_false(world.interactive)
  end)

  it("leaves the hash of a scene that ignores it alone", function()
    local played = wits.load("scripts/patrol", { interactive = true })
    assert.equal(wits.load("scripts/patrol"):hash(), played:hash())
  end)
end)
