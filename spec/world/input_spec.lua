local refuses = require "spec.support.refuses"
local solo = require "spec.support.solo"

describe("input", function()
  local world, presses

  before_each(function()
    presses = {}
    local function stay()
      if world:key_pressed("space") then presses[#presses + 1] = world:ticks() end
    end
    world = solo({ { "a", { stay = stay } } }).world
  end)

  it("holds a key from press to release", function()
    assert.is_false(world:key_down("left shift"))
    world:press("left shift")
    world:step(3)
    assert.is_true(world:key_down("left shift"))
    world:release("left shift")
    assert.is_false(world:key_down("left shift"))
  end)

  it("shows a press for one tick, however long or short it is", function()
    world:press("space")
    world:step(3)
    world:press("space")
    world:step()
    for _ = 1, 2 do
      world:release("space")
      world:press("space")
      world:release("space")
      world:step()
    end
    world:step(3)
    assert.same({ 1, 5, 6 }, presses)
  end)

  it("shows a press once while paused too", function()
    world:pause(true)
    world:press("p")
    world:step()
    assert.is_true(world:key_pressed("p"))
    world:step()
    assert.is_false(world:key_pressed("p"))
  end)

  it("reads the arrows and WASD as one direction, with y down", function()
    assert.same({ 0, 0 }, { world:arrows() })
    world:press("right")
    world:press("d")
    world:press("w")
    assert.same({ 1, -1 }, { world:arrows() })
    world:press("a")
    world:release("w")
    world:press("down")
    assert.same({ 0, 1 }, { world:arrows() })
  end)

  it("has a pointer once one is placed", function()
    assert.is_nil(world:pointer())
    world:set_pointer(1, 2, true)
    assert.same({ 1, 2, true }, { world:pointer() })
    world:set_pointer()
    assert.is_nil(world:pointer())
    refuses("not NaN", function() world:set_pointer(0 / 0, 1) end)
  end)

  it("knows keys by SDL's names in lower case", function()
    for _, key in ipairs { "return", "f5", "keypad 0", "keypad +", "/", "1", "é" } do
      assert.is_false(world:key_down(key))
    end
    refuses("did you mean 'space'?", function() world:press("Space") end)
    refuses("did you mean 'return'?", function() world:key_down("enter") end)
    refuses("did you mean 'escape'?", function() world:key_pressed("esc") end)
    refuses("key must be a string", function() world:release(1) end)
  end)
end)
