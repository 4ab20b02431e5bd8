local refuses = require "spec.support.refuses"
local wits = require "wits"
require "wits.assert"

describe("an agent", function()
  local world
  before_each(function() world = wits.world() end)

  local function settings_of(agent, keys)
    local settings = {}
    for key in pairs(keys) do
      settings[key] = agent:get(key)
    end
    return settings
  end

  it("has the default body", function()
    local defaults = {
      x = 0,
      y = 0,
      vx = 0,
      vy = 0,
      heading = 0,
      speed = 1,
      turn_rate = math.huge,
      acceleration = math.huge,
      radius = 0.5,
      visible = true,
      avoid = false,
      driven = false,
    }
    assert.same(defaults, settings_of(world:spawn(), defaults))
  end)

  it("takes every setting from spawn and from set", function()
    local settings = {
      x = 1,
      y = -2,
      vx = 3,
      vy = 4,
      heading = 1.5,
      speed = 0,
      turn_rate = 2,
      acceleration = 8,
      radius = 0.25,
      color = "#102030",
      visible = false,
      avoid = "push",
      driven = true,
    }
    local spawned, changed = world:spawn(settings), world:spawn {}
    changed:set(settings)
    assert.same(settings, settings_of(spawned, settings))
    assert.same(settings, settings_of(changed, settings))
    assert.same({ { 1, -2 }, { 3, 4 } }, { { changed:position() }, { changed:velocity() } })
  end)

  it(
    "keeps its position as 32-bit floats",
    function()
      assert.equal(string.unpack("f", string.pack("f", 0.1)), world:spawn({ x = 0.1 }):get("x"))
    end
  )

  it("takes a colour as hex, a name or channels", function()
    local function color(value) return world:spawn({ color = value }):get("color") end
    assert.equal("#ff8000", color("#FF8000"))
    assert.equal("#ff8000", color { 1, 0.5, 0 })
    assert.equal("#ff800040", color { 1, 0.5, 0, 0.25 })
    assert.equal("#ffffff", color("White"))
    assert.is_nil(color(nil))
  end)

  it("is left as it was by a `set` that fails", function()
    local agent = world:spawn {}
    assert.has_error(function() agent:set { x = 1, y = 2, speed = -1, color = "red" } end)
    assert.same({ 0, 0 }, { agent:position() })
  end)

  it("has an id that counts up from 1 and is never used again", function()
    local first = world:spawn {}
    assert.has_error(function() world:spawn { sped = 1 } end)
    first:despawn()
    assert.same({ 1, 2, world }, { first.id, world:spawn({}).id, first.world })
  end)

  it("is its own blackboard, filled shallowly from `data`", function()
    local data = { hp = 3, route = {} }
    local agent = world:spawn { data = data }
    agent.hp, agent.mood = 2, "grim"
    assert.same({ 3, 2, "grim" }, { data.hp, agent.hp, agent.mood })
    assert.equal(data.route, agent.route)
    assert.is_nil(agent.unset)
  end)

  it("says what to write instead of assigning a setting or a method", function()
    local agent = world:spawn {}
    refuses("write self:set { speed = ... }", function() agent.speed = 3 end)
    refuses("write self:set { x = ... }", function() world:spawn { data = { x = 1 } } end)
    refuses("write self:switch(name)", function() agent.state = "chase" end)
    refuses("'flee' is a method", function() agent.flee = true end)
  end)

  it("is found by name, the oldest first", function()
    local old, young = world:spawn { name = "卫兵" }, world:spawn { name = "卫兵" }
    assert.equal(old, world:find("卫兵"))
    old:despawn()
    assert.equal(young, world:find("卫兵"))
    young:despawn()
    assert.is_nil(world:find("卫兵"))
    assert.is_nil(world:find("nobody"))
  end)

  it("is listed by id, and by tag", function()
    local gone, b, c = world:spawn {}, world:spawn {}, world:spawn { tags = { "red", "red" } }
    gone:despawn()
    local d = world:spawn { tags = { "red", "big" } }
    b:add_tag("red")
    b:add_tag("red")
    assert.same({ b, c, d }, world:agents())
    assert.same({ b, c, d }, world:agents("red"))
    c:remove_tag("red")
    c:remove_tag("never had")
    assert.same({ b, d }, world:agents("red"))
    assert.same({ false, true, {} }, { c:has_tag("red"), d:has_tag("big"), world:agents("blue") })
  end)

  it("vanishes from queries as soon as it despawns, before its exits", function()
    local victim, seen = world:spawn { name = "victim", tags = { "t" } }, nil
    local function enter(self)
      victim:despawn()
      seen = { victim:exists(), self:count_within(), #world:agents("t"), world:find("victim") }
    end
    world:spawn { brain = wits.machine("m"):state("a", { enter = enter }) }
    assert.same({ false, 0, 0 }, seen)
  end)

  it("keeps its fields after despawning, while all but two methods raise", function()
    local agent = world:spawn { name = "bob", data = { hp = 3 } }
    agent:despawn()
    local heir = world:spawn {}
    for name, method in pairs(getmetatable(agent).__index) do
      if name ~= "world" and name ~= "exists" and name ~= "despawn" then
        refuses("agent 1 'bob' has despawned", function() method(agent) end)
      end
    end
    agent:despawn()
    assert.same({ 1, "bob", 3 }, { agent.id, agent.name, agent.hp })
    assert.same({ false, true }, { agent:exists(), heir:exists() })
  end)

  it("is collected after despawning, and so is a world that nobody holds", function()
    local weak = setmetatable({}, { __mode = "v" })
    local machine = wits.machine("m"):state("a", { on = { go = "a" } })
    local function populate()
      local agent, lost = world:spawn { brain = machine }, wits.world()
      weak.agent, weak.payload, weak.world = agent, {}, lost
      lost:spawn({ name = "bob", brain = machine }):fire_after(1, "go", lost)
      agent:fire("go", weak.payload)
      agent:despawn()
    end
    populate()
    collectgarbage()
    collectgarbage()
    assert.same({}, weak)
  end)
end)
