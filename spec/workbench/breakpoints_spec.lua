local Driver = require "spec.support.driver"
local in_arena = require "spec.support.in_arena"
local open_sample = require "spec.workbench.sample_scene"

local folder, driver

before_each(function()
  folder, driver = open_sample()
end)
after_each(function() driver:close() end)

local function ticks() return driver.session.connection.status.ticks end

describe("breakpoints", function()
  local function add(entry)
    driver:key("ctrl+b")
    driver:enter(entry)
    driver:key("ctrl+b")
  end

  it("stop right after the tick that enters a state, and select the agent", function()
    add("play")
    driver:step(500)
    assert.same({ 60, 2 }, { ticks(), driver.workbench.viewport.selected })
    driver:expect("stopped at tick 60: rex #2: sit → play (dog.lua:7)")
  end)

  it("stop at a parent only when it is entered", function()
    add("awake")
    driver:step(70)
    assert.equal(70, ticks())
    driver:lua("local rex = world:find('rex') rex:switch('chase', rex) rex:fire_after(0.5, 'lost')")
    driver:step(70)
    assert.equal(100, ticks())
  end)

  it("stop when a condition comes to hold, and not while it holds", function()
    driver:select("rex")
    add("self:time_in_state() > 0.5")
    driver:step(500)
    assert.equal(31, ticks())
    driver:step(500)
    assert.equal(91, ticks())
  end)

  it("show a condition's error, and let none change the world", function()
    add("world:spawn {}")
    driver:key("ctrl+b")
    driver:step(5)
    assert.same({ 5, 3 }, { ticks(), driver.session.connection.status.agents })
    driver:expect("cannot change the world")
  end)

  it("stop at a transition that the user causes", function()
    add("startled")
    driver:lua("world:find('rex'):fire('bang')")
    driver:expect("stopped at tick 0: rex #2: sit → startled on bang (dog.lua:3)")
  end)

  it("try a condition on each agent, when it is narrowed to none", function()
    add("self.bones > 3")
    driver:step(5)
    for id = 2, 3 do
      driver.workbench:edit { edit = "console", code = "self.bones = 4", agent = id }
      driver:frame()
      assert.same(
        { id, id - 1 },
        { driver.workbench.viewport.selected, driver.workbench.breakpoints.list[1].hits }
      )
    end
  end)

  it("refuse an assignment as a condition, at once", function()
    driver:select("rex")
    add("self.bones = 0")
    driver:key("ctrl+b")
    driver:expect("^not an expression")
    driver:step(2)
    assert.equal("3", driver:lua("self.bones"))
  end)

  it("say so when a condition raises for everyone, or its agent is gone", function()
    add("self.bonez > 3")
    driver:select("rex")
    add("self.bones > 3")
    driver:lua("self:despawn()")
    driver:key("ctrl+b")
    driver:expect("attempt to compare", "that agent has despawned")
  end)

  for what, code in pairs {
    ["a loop"] = "(function() while self do end end)()",
    ["a library call"] = require "spec.support.stuck",
  } do
    it("switch off a condition that is stuck in " .. what, function()
      driver:close()
      driver = in_arena(Driver.open, folder.path, { limits = { seconds = 0.1 } })
      add(code)
      assert.is_true(driver.workbench.breakpoints.list[1].off)
      driver:expect("^switched off")
      driver:step(100)
      assert.equal(100, ticks())
    end)
  end

  it("switch off a condition that changes a field, and undo that", function()
    local hash = driver.session.connection:request("hash")
    add("rawset(world.data, 'peeked', true) == nil")
    driver:expect("^switched off")
    assert.matches("world.data.peeked is true", driver.workbench.breakpoints.list[1].problem)
    assert.equal(hash, driver.session.connection:request("hash"))
  end)

  it("can be narrowed to one agent, switched off and removed", function()
    add("play")
    driver:select("旺财")
    driver:key("ctrl+b")
    driver:click("anyone")
    driver:step(500)
    assert.equal(3, driver.workbench.viewport.selected)
    driver:click("dog enters play")
    driver:key("ctrl+r")
    driver:step(100)
    assert.equal(100, ticks())
    local who = driver:find("#3")
    driver:click_at(who.x + 45, who.y)
    assert.same({}, driver.workbench.breakpoints.list)
  end)

  it("run on to the selected agent's next transition", function()
    driver:select("rex")
    driver:key("f10")
    driver:await("^stopped")
    assert.same(
      { 60, true, {} },
      { ticks(), driver.workbench.pace.paused, driver.workbench.breakpoints.list }
    )
  end)
end)
