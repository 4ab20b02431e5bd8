local folder = require "spec.support.folder"
local trials = require "spec.support.trials"
local wits = require "wits"
local sense = wits.sense

-- A machine that writes down whom it is touching in each tick.
local function toucher(act)
  local machine = wits.machine "toucher"
  local function note(self, other) self.touched[#self.touched + 1] = other end
  machine:state("on", { act = act, when = { { sense.touching "target", action = note } } })
  return machine
end

describe("sense.touching", function()
  local scratch, world = folder(), nil
  before_each(function() world = wits.world {} end)

  local function watcher(settings, act)
    settings.brain, settings.data, settings.radius = toucher(act), { touched = {} }, 0.1
    return world:spawn(settings)
  end

  local function target(settings)
    settings.tags, settings.radius = { "target" }, 0.1
    return world:spawn(settings)
  end

  it("holds once for a body that flies through, and for the one that it flies through", function()
    local arrow, post = watcher { speed = 300 }, target { x = 22 }
    local wall, stone = watcher { x = 22, y = 9 }, target { y = 9, speed = 300 }
    arrow:move(1, 0)
    stone:move(1, 0)
    world:run(1)
    assert.same({ 1, 1 }, { #arrow.touched, #wall.touched })
    assert.is_true(arrow.touched[1] == post and wall.touched[1] == stone)
  end)

  it("holds for as long as a body that avoids rests against another", function()
    for row, avoid in ipairs { "push", "steer" } do
      local post = target { x = 2, y = 9 * row }
      local walker = watcher { y = 9 * row + 0.3, speed = 2, avoid = avoid }
      walker:go_to(post:position())
      world:run(5)
      walker.touched = {}
      for _ = 1, 10 do
        world:step()
      end
      assert.equal(10, #walker.touched)
    end
  end)

  it("allows a hair's breadth only where one of the two avoids", function()
    local plain, pusher = watcher {}, watcher { y = 9, avoid = "push" }
    local passive = watcher { y = 18 }
    target { x = 0.202 }
    target { x = 0.202, y = 9 }
    target { x = 0.202, y = 18, avoid = "push" }
    world:step()
    assert.same({ 0, 1, 1 }, { #plain.touched, #pusher.touched, #passive.touched })
  end)

  it("lets a body arrive at one that steers and has no room to step back", function()
    world = wits.world { bounds = { -9, -9, 3, 3 } }
    local cornered = target { x = 3, y = 3, speed = 3, avoid = "steer" }
    local machine = wits.machine "chaser"
    machine:state("chasing", { when = { { sense.arrived(), to = "there" } } })
    machine:state("there", {})
    local chaser = world:spawn { brain = machine, x = 1, y = 1, radius = 0.1, avoid = "steer" }
    chaser:seek(cornered)
    world:run(10)
    assert.is_true(chaser:in_state "there")
  end)

  it("does not hold for two whose tracks cross at different times", function()
    local early, late = watcher { x = -1, speed = 300 }, target { y = -4, speed = 300 }
    early:move(1, 0)
    late:move(0, 1)
    world:run(0.5)
    assert.equal(0, #early.touched)
  end)

  it("does not hold across a teleport, or for one that is put down on a track", function()
    local post, jumper = watcher { x = 5 }, target {}
    local arrow = watcher { y = 9, speed = 300 }
    arrow:move(1, 0)
    world:step()
    jumper:set { x = 10 }
    target { x = 2, y = 9 }
    world:step(2)
    assert.same({ 0, 0 }, { #post.touched, #arrow.touched })
  end)

  it("does not hold along a jump through a link", function()
    local map = "type octile\nheight 1\nwidth 9\nmap\n..@...@..\n"
    world = wits.world { map = scratch:write("islands.map", map) }
    world:link({ x = 1.5, y = 0.5 }, { x = 7.5, y = 0.5 }, { length = 0 })
    local jumper = watcher { x = 0.5, y = 0.5, speed = 4 }
    target { x = 4.5, y = 0.5 }
    jumper:go_to(8.5, 0.5)
    world:run(1)
    assert.is_true(jumper:get "x" > 7)
    assert.equal(0, #jumper.touched)
  end)

  it("holds for a driven body that its own brain moves", function()
    local before = watcher { x = 7 }
    local dasher = watcher({ driven = true }, function(self) self:set { x = self:get "x" + 5 } end)
    dasher:add_tag "target"
    local after = watcher { x = 12 }
    target { x = 17 }
    world:step(8)
    assert.same({ 1, 1, 1 }, { #before.touched, #after.touched, #dasher.touched })
  end)

  it("does not hold for a driven body that is put down at rest", function()
    local post, player = watcher { x = 5 }, target { driven = true }
    world:step()
    player:set { x = 10, vx = 0, vy = 0 }
    world:step(2)
    assert.equal(0, #post.touched)
  end)

  -- Whether two bodies touch now, or did so at their closest within the tick. Nil for a close call.
  local function brute_force(one, other)
    local function gap(share)
      local function at(body, i) return body.from[i] * (1 - share) + body.to[i] * share end
      local dx, dy = at(one, 1) - at(other, 1), at(one, 2) - at(other, 2)
      return math.sqrt(dx * dx + dy * dy) - one.radius - other.radius
    end
    local least = gap(1)
    if not (one.teleported or other.teleported) and least < 30 and gap(1e-4) < gap(0) then
      local low, high = 0, 1
      for _ = 1, 24 do
        local third = (high - low) / 3
        if gap(low + third) < gap(high - third) then
          high = high - third
        else
          low = low + third
        end
      end
      least = math.min(least, gap(low))
    end
    if math.abs(least) > 5e-3 then return least < 0 end
  end

  local function check_seed(seed)
    math.randomseed(seed)
    local function between(low, high) return low + (high - low) * math.random() end
    local size, top_speed = between(5, 25), seed % 2 == 0 and 300 or 20
    local machine, bodies, crossings = toucher(), {}, 0
    world = wits.world { bounds = { 0, 0, size, size } }
    for i = 1, 10 do
      local body = { radius = i == 2 and 1.5 or between(0.05, 0.4), driven = i % 4 == 0 }
      body.agent = world:spawn {
        brain = machine,
        data = { touched = {} },
        tags = { i % 3 ~= 0 and "target" or "other" },
        x = between(0, size),
        y = between(0, size),
        radius = body.radius,
        driven = body.driven,
        speed = between(0, top_speed),
      }
      body.from, bodies[i] = { body.agent:position() }, body
    end
    for tick = 1, 60 do
      for _, body in ipairs(bodies) do
        local chance, x, y = math.random(), between(0, size), between(0, size)
        if not body.driven and chance < 0.2 then body.agent:seek(x, y) end
        if chance > (body.driven and 0.85 or 0.98) then body.agent:set { x = x, y = y } end
        body.teleported = tick == 1 or chance > 0.98
        if body.driven then body.teleported = tick == 1 and chance <= 0.85 end
        body.to, body.agent.touched = { body.agent:position() }, {}
      end
      world:step()
      for _, body in ipairs(bodies) do
        local found = body.agent.touched[1]
        for _, other in ipairs(bodies) do
          if other ~= body and other.agent:has_tag "target" then
            local expected = brute_force(body, other)
            if expected and not found or expected == false and found == other.agent then
              error(("seed %d, tick %d: expected %s"):format(seed, tick, expected))
            end
            local apart = math.abs(body.to[1] - other.to[1]) > body.radius + other.radius
            if expected and apart then crossings = crossings + 1 end
          end
        end
      end
      for _, body in ipairs(bodies) do
        body.from = body.to
      end
    end
    return crossings
  end

  it("agrees with brute force among fast, driven, large and teleported bodies", function()
    local crossings = 0
    for seed = 1, trials(4) do
      crossings = crossings + check_seed(seed)
    end
    assert.is_true(crossings > 20)
  end)
end)
