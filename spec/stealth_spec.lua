local wits = require "wits"
require "wits.assert"

describe("the stealth scene", function()
  local world, player

  -- A round in which the player stands still, and only the named guards are on duty.
  local function stage(...)
    world = wits.load "scripts/stealth"
    player = world:find "player"
    player:switch "played"
    local guards = {}
    for i, name in ipairs { ... } do
      guards[i], guards[name] = world:find(name), true
    end
    for _, guard in ipairs(world:agents "guard") do
      if not guards[guard.name] then guard:despawn() end
    end
    world:step()
    return table.unpack(guards)
  end

  local function wait_for(agent, state, seconds)
    world:run_until(function() return agent:in_state(state) end, seconds)
    assert.in_state(agent, state)
  end

  local function tap(key)
    world:press(key)
    world:step()
    world:release(key)
  end

  local function place(name) return world:require("level").place(world, name) end
  local function go_home() player:set { x = place("den").x, y = place("den").y } end

  local function noise(x, y)
    world:noise(x, y, 6)
    world:step()
  end

  it("catches a thief who stands against a hedge", function()
    local guard = stage "lawn"
    player:set { x = 9.110520362854, y = 14.35000038147 }
    guard:set { x = 8.4570894241333, y = 14.719030380249, heading = -0.5 }
    wait_for(player, "caught", 2)
  end)

  describe("a guard", function()
    it("walks the route that is drawn in the map", function()
      local guard = stage "hall"
      for _, corner in ipairs(place("hall").points) do
        assert.is_true(world:run_until(function() return guard:distance(corner) < 0.4 end, 12))
      end
    end)

    it("chases a thief in its cone, but not after a mere glimpse", function()
      local guard = stage "hall"
      player:set { x = 20, y = 7 }
      world:run(0.1)
      assert.in_state(guard, "patrol")
      wait_for(guard, "investigate", 0.3)
      wait_for(guard, "chase", 0.7)
    end)

    it("sees neither behind itself nor through a wall", function()
      local guard = stage "hall"
      guard:set { x = 22, y = 9.5, heading = 0, speed = 0, turn_rate = 0 }
      for _, x in ipairs { 20, 26.5 } do
        player:set { x = x, y = 9.5 }
        world:run(1)
        assert.in_state(guard, "patrol")
      end
    end)

    it("alerts its own squad alone", function()
      local hall, store, lawn = stage("hall", "store", "lawn")
      player:set { x = 20, y = 7 }
      wait_for(hall, "chase", 1)
      wait_for(store, "hunt", 0.1)
      local memory = wits.memories(store)[1]
      assert.same({ 20, 7, "word" }, { memory.x, memory.y, memory.by })
      assert.in_state(lawn, "patrol")
    end)

    it("keeps up a chase while the thief is out of view for a moment", function()
      local guard = stage "hall"
      player:set { x = 20, y = 7 }
      wait_for(guard, "chase", 1)
      go_home()
      world:run(0.8)
      assert.in_state(guard, "chase")
      wait_for(guard, "hunt", 0.4)
    end)

    it("runs to where it last saw the thief, searches, and takes up its route again", function()
      local guard = stage "hall"
      world:run(6)
      local _, waypoint = guard:order()
      player:set { x = 23.5, y = 12.5 }
      wait_for(guard, "chase", 1)
      go_home()
      wait_for(guard, "search", 3)
      assert.within(guard, { 23.5, 12.5 }, 0.6)
      wait_for(guard, "patrol", 9)
      world:run(0.2)
      assert.same({ "follow", waypoint }, { guard:order() })
    end)

    it("looks into a noise, and goes back to its post", function()
      local guard = stage "gallery"
      noise(34.5, 3.5)
      assert.in_state(guard, "investigate")
      assert.is_true(world:run_until(function() return guard:distance(34.5, 3.5) < 0.6 end, 4))
      wait_for(guard, "post", 3)
      world:run(4)
      assert.within(guard, place "gallery", 0.6)
    end)

    it("hears round walls, not through them", function()
      local guard = stage "hall"
      noise(11.5, 4.5)
      assert.in_state(guard, "patrol")
      noise(15.5, 4.5)
      assert.in_state(guard, "investigate")
    end)

    it("stands dazzled by a flash, and then carries on", function()
      local guard = stage "hall"
      player:set { x = 15, y = 10 }
      tap "f"
      local x, y = guard:position()
      world:run(2.9)
      assert.within(guard, { x, y }, 0)
      wait_for(guard, "patrol", 0.2)
      assert.equal(2, player.flashes)
    end)
  end)

  describe("the player", function()
    local function is_heard(x, y, ...)
      local guard = stage "walk"
      guard:set { x = x - 2, y = y, heading = math.pi, turn_rate = 0, speed = 0 }
      player:set { x = x, y = y }
      for _, key in ipairs { ... } do
        world:press(key)
      end
      world:run(0.5)
      return guard:in_state "investigate"
    end

    it("sneaks in silence, except on gravel", function()
      assert.is_false(is_heard(20, 17.5, "right"))
      assert.is_false(is_heard(20, 18.5))
      assert.is_true(is_heard(20, 18.5, "right"))
      assert.is_true(is_heard(20, 17.5, "right", "left shift"))
    end)

    it("draws a guard away with a pebble, which drops short of a wall", function()
      local guard = stage "hall"
      player:set { x = 14.5, y = 11, heading = -math.pi / 2 }
      tap "space"
      assert.near(6.2, wits.memories(guard)[1].y, 0.01)
    end)

    it("wins by bringing the jewel home, which shuts the shortest way", function()
      stage()
      assert.is_false(world:is_wall(25.5, 7.5))
      player:set { x = place("jewel").x, y = place("jewel").y }
      world:run(0.2)
      assert.is_true(world:is_wall(25.5, 7.5))
      go_home()
      world:run(0.2)
      assert.same({ escaped = 1, caught = 0 }, world:report())
      world:run(3.1)
      assert.is_false(world:is_wall(25.5, 7.5))
      assert.in_state(world:find "player", "played")
    end)

    it("loses on being touched, once however many guards do it", function()
      local hall, store = stage("hall", "store")
      store:set { x = 15, y = 7 }
      player:set { x = 19, y = 7 }
      wait_for(player, "caught", 3)
      world:run(2)
      assert.same({ escaped = 0, caught = 1 }, world:report())
      assert.is_false(hall:in_state "chase")
    end)

    it("takes over from the demonstration with an arrow key", function()
      world = wits.load "scripts/stealth"
      tap "left"
      assert.in_state(world:find "player", "played")
    end)
  end)

  describe("the terrain", function()
    it("has a door that guards pass, and that stops the thief and sight", function()
      local guard = stage "hall"
      player:set { x = 24, y = 13.5 }
      player:remove_tag "thief"
      world:press "right"
      world:run(1)
      assert.is_true(player:get "x" < 25)
      assert.is_false(player:can_see(26.5, 13.5))
      go_home()
      guard:set { x = 23.5, y = 13.5 }
      world:tell({ x = 27.5, y = 13.5, awareness = 1 }, { guard })
      world:run(1.5)
      assert.is_true(guard:distance(27.5, 13.5) < 1)
    end)

    it("has a pond to see across but not to cross", function()
      stage()
      player:set { x = 4, y = 5.5 }
      world:press "right"
      world:run(1)
      assert.is_true(player:get "x" < 5 and player:can_see(8.5, 5.5))
    end)

    it("has mud, which halves the thief's speed", function()
      stage()
      player:set { x = 15, y = 17.5 }
      world:press "right"
      world:run(1)
      assert.near(15 + world.params.thief_walk / 2, player:get "x", 0.1)
    end)
  end)

  it("plays itself through every state of a guard, the same way each time", function()
    local entered = {}
    local function play()
      local demo = wits.load("scripts/stealth", {
        on_transition = function(_, from, to)
          entered[from], entered[to] = true, true
        end,
      })
      demo:run(400)
      return demo:hash()
    end
    assert.equal(play(), play())
    for state in ("patrol rest post investigate hunt search chase dazzled escaped"):gmatch "%S+" do
      assert.is_true(entered[state], state)
    end
  end)
end)
