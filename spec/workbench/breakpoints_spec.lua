local Desk = require "spec.support.desk"
local in_arena = require "spec.support.in_arena"
local open_yard = require "spec.workbench.yard"

local folder, desk

before_each(function()
  folder, desk = open_yard()
end)
after_each(function() desk:close() end)

local function ticks() return desk.session.status.ticks end

describe("breakpoints", function()
  local function add(entry)
    desk:key("ctrl+b")
    desk:enter(entry)
    desk:key("ctrl+b")
  end

  it("stop right after the tick that enters a state, and select the agent", function()
    add("play")
    desk:step(500)
    assert.same({ 60, 2 }, { ticks(), desk.viewer.stage.selected })
    desk:expect("stopped at tick 60: rex #2: sit → play (dog.lua:7)")
  end)

  it("stop at a parent only when it is entered", function()
    add("awake")
    desk:step(70)
    assert.equal(70, ticks())
    desk:lua("local rex = world:find('rex') rex:switch('chase', rex) rex:fire_after(0.5, 'lost')")
    desk:step(70)
    assert.equal(100, ticks())
  end)

  it("stop when a condition comes to hold, and not while it holds", function()
    desk:select("rex")
    add("self:time_in_state() > 0.5")
    desk:step(500)
    assert.equal(31, ticks())
    desk:step(500)
    assert.equal(91, ticks())
  end)

  it("show a condition's error, and let none change the world", function()
    add("world:spawn {}")
    desk:key("ctrl+b")
    desk:step(5)
    assert.same({ 5, 3 }, { ticks(), desk.session.status.agents })
    desk:expect("cannot change the world")
  end)

  it("stop at a transition that the user causes", function()
    add("startled")
    desk:lua("world:find('rex'):fire('bang')")
    desk:expect("stopped at tick 0: rex #2: sit → startled on bang (dog.lua:3)")
  end)

  it("try a condition on each agent, when it is narrowed to none", function()
    add("self.bones > 3")
    desk:step(5)
    for id = 2, 3 do
      desk.viewer:edit { edit = "console", code = "self.bones = 4", agent = id }
      desk:frame()
      assert.same(
        { id, id - 1 },
        { desk.viewer.stage.selected, desk.viewer.breakpoints.list[1].hits }
      )
    end
  end)

  it("refuse an assignment as a condition, at once", function()
    desk:select("rex")
    add("self.bones = 0")
    desk:key("ctrl+b")
    desk:expect("^not an expression")
    desk:step(2)
    assert.equal("3", desk:lua("self.bones"))
  end)

  it("say so when a condition raises for everyone, or its agent is gone", function()
    add("self.bonez > 3")
    desk:select("rex")
    add("self.bones > 3")
    desk:lua("self:despawn()")
    desk:key("ctrl+b")
    desk:expect("attempt to compare", "that agent has despawned")
  end)

  for what, code in pairs {
    ["a loop"] = "(function() while self do end end)()",
    ["a library call"] = require "spec.support.stuck",
  } do
    it("switch off a condition that is stuck in " .. what, function()
      desk:close()
      desk = in_arena(Desk.open, folder.path, { limits = { seconds = 0.1 } })
      add(code)
      assert.is_true(desk.viewer.breakpoints.list[1].off)
      desk:expect("^switched off")
      desk:step(100)
      assert.equal(100, ticks())
    end)
  end

  it("switch off a condition that changes a field, and undo that", function()
    local hash = desk.session:ask("hash")
    add("rawset(world.data, 'peeked', true) == nil")
    desk:expect("^switched off")
    assert.matches("world.data.peeked is true", desk.viewer.breakpoints.list[1].problem)
    assert.equal(hash, desk.session:ask("hash"))
  end)

  it("can be narrowed to one agent, switched off and removed", function()
    add("play")
    desk:select("旺财")
    desk:key("ctrl+b")
    desk:click("anyone")
    desk:step(500)
    assert.equal(3, desk.viewer.stage.selected)
    desk:click("dog enters play")
    desk:key("ctrl+r")
    desk:step(100)
    assert.equal(100, ticks())
    local who = desk:find("#3")
    desk:click_at(who.x + 45, who.y)
    assert.same({}, desk.viewer.breakpoints.list)
  end)

  it("run on to the selected agent's next transition", function()
    desk:select("rex")
    desk:key("f10")
    desk:await("^stopped")
    assert.same(
      { 60, true, {} },
      { ticks(), desk.viewer.pace.paused, desk.viewer.breakpoints.list }
    )
  end)
end)
