local wits = require "wits"

local machine = wits.machine("m")
machine:state("a", { on = { go = "b", stop = "a" } })
machine:state("b", { when = { { wits.sense.after(1, 2), to = "a" } } })
machine:state("c")

local function hash_after(change)
  local world = wits.world()
  local agent = world:spawn { brain = machine, tags = { "t" }, data = { hp = 1 } }
  world:step()
  change(agent, world)
  return world:hash()
end

describe("a world's hash", function()
  it("tells apart every change that it covers", function()
    local seen = {}
    for name, change in pairs {
      nothing = function() end,
      x = function(agent) agent:set { x = 1 } end,
      y = function(agent) agent:set { y = 1 } end,
      velocity = function(agent) agent:set { vx = 1 } end,
      heading = function(agent) agent:set { heading = 1 } end,
      speed = function(agent) agent:set { speed = 2 } end,
      turn_rate = function(agent) agent:set { turn_rate = 2 } end,
      acceleration = function(agent) agent:set { acceleration = 2 } end,
      radius = function(agent) agent:set { radius = 2 } end,
      color = function(agent) agent:set { color = "red" } end,
      visible = function(agent) agent:set { visible = false } end,
      avoid = function(agent) agent:set { avoid = "push" } end,
      driven = function(agent) agent:set { driven = true } end,
      order = function(agent) agent:seek(1, 1) end,
      kind = function(agent) agent:flee(1, 1) end,
      target = function(agent) agent:seek(1, 2) end,
      within = function(agent) agent:seek(1, 1, { within = 1 }) end,
      route = function(agent) agent:follow { { 5, 5 }, { 9, 9 } } end,
      later_waypoint = function(agent) agent:follow { { 5, 5 }, { 9, 8 } } end,
      face = function(agent) agent:face(1) end,
      tag = function(agent) agent:add_tag("u") end,
      no_tag = function(agent) agent:remove_tag("t") end,
      state = function(agent) agent:switch("c") end,
      time_in_state = function(agent) agent:switch("a") end,
      timer = function(agent) agent:fire_after(1, "go") end,
      later_timer = function(agent) agent:fire_after(2, "go") end,
      other_timer = function(agent) agent:fire_after(1, "stop") end,
      number = function(agent) agent.hp = 1.5 end,
      string = function(agent) agent.hp = "1" end,
      boolean = function(agent) agent.hp = true end,
      key = function(agent)
        agent.hp, agent.mp = nil, 1
      end,
      despawn = function(agent) agent:despawn() end,
      spawn = function(_, world) world:spawn {} end,
      data = function(_, world) world.data.hp = 1 end,
      next_id = function(_, world) world:spawn({}):despawn() end,
      world_field = function(_, world) world.score = 1 end,
      param = function(_, world) world.params.pace = 1 end,
      payload = function(agent) agent:switch("c", { 1 }) end,
      other_payload = function(agent) agent:switch("c", { 2 }) end,
      timer_payload = function(agent) agent:fire_after(1, "go", { 1 }) end,
      other_timer_payload = function(agent) agent:fire_after(1, "go", { 2 }) end,
      random = function(_, world) world:random() end,
      tick = function(_, world) world:step() end,
    } do
      local hash = hash_after(change)
      assert.is_nil(seen[hash], name)
      seen[hash] = name
    end
  end)

  it("is not changed by looking", function()
    local function look(agent, world)
      agent:nearest("unheard of")
      agent:history()
      agent:fire_after(1, "go"):cancel()
      world:hash()
    end
    assert.equal(hash_after(function() end), hash_after(look))
  end)

  it("does not depend on the order in which tags and fields were added", function()
    local function adding(...)
      local names = { ... }
      return hash_after(function(agent)
        for _, name in ipairs(names) do
          agent:add_tag(name)
          agent[name] = name
        end
      end)
    end
    assert.equal(adding("p", "q", "r"), adding("r", "p", "q"))
  end)

  it("covers what a history state remembers", function()
    local chart = wits.machine("chart"):state("out"):state("in")
    chart:state("one", { parent = "in" }):state("two", { parent = "in" })
    chart:state("before", { parent = "in", history = "shallow" })
    local function after_leaving(state)
      local world = wits.world()
      world:spawn({ brain = chart, state = state }):switch("out")
      return world:hash()
    end
    assert.equal(after_leaving("one"), after_leaving("one"))
    assert.are_not.equal(after_leaving("one"), after_leaving("two"))
  end)

  it("covers what a body that avoids remembers of its progress", function()
    local function after_coming_from(x)
      local world = wits.world()
      local agent = world:spawn { x = x, avoid = "push" }
      world:step(5)
      agent:set { x = 0 }
      world:step()
      return world:hash()
    end
    assert.equal(after_coming_from(1), after_coming_from(1))
    assert.are_not.equal(after_coming_from(1), after_coming_from(2))
  end)

  it("follows the seed, and not the threads or the size of the steps", function()
    local function crowd(options, ticks)
      local world = wits.world(options)
      for id = 1, 600 do
        local x, y = world:random() * 30, world:random() * 30
        world:spawn({ brain = machine, state = "b", x = x, y = y, avoid = "push" }):wander()
        if id % 100 == 0 then world:broadcast("go") end
      end
      for _ = 1, 20 // ticks do
        world:step(ticks)
      end
      return world:hash()
    end
    assert.equal(crowd({}, 20), crowd({ threads = 3 }, 1))
    assert.are_not.equal(crowd({}, 20), crowd({ seed = 2 }, 20))
  end)
end)
