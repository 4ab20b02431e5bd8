local support = require "spec.timeline.support"

local hash = support.hash

describe("redo", function()
  local folder, session, timeline

  local function save(name, old, new)
    folder:edit(name, old, new)
    return session.timeline:reload()
  end

  local function hash_of_straight_run()
    local straight <close> = support.open(folder.path)
    support.approach(straight)
    return hash(straight)
  end

  before_each(function()
    folder = support.scene()
    session = support.open(folder.path)
    timeline = session.timeline
    support.approach(session)
  end)

  after_each(function()
    session:__close()
    folder:remove()
  end)

  it("says that a save which undoes an edit goes back to the pin's scripts", function()
    timeline:set_pin(40)
    assert.matches("^reloaded guard.lua", (save("guard.lua", '"player", 3', '"player", 5')))
    local summary = save("guard.lua", '"player", 5', '"player", 3')
    assert.matches("^back to the scripts of tick 40; redid 160 ticks: first difference", summary)
  end)

  it("replays the same input from the pin at each save, and names the first difference", function()
    timeline:set_pin(40)
    local summary = save("guard.lua", '"player", 3', '"player", 5.05')
    assert.matches(
      "redid 160 ticks: first difference at tick 111: guard #2 is in 'chase', not 'watch'",
      summary,
      1,
      true
    )
    assert.same({ 200, hash_of_straight_run() }, { session.connection.status.steps, hash(session) })

    timeline:prepare(0)
    summary = save("guard.lua", '"player", 5.05', '"player", 0.05')
    assert.matches("tick 111: guard #2 is in 'watch', not 'chase'", summary, 1, true)
    assert.equal(hash_of_straight_run(), hash(session))
    assert.same({ 40 }, timeline:log().reloads)
  end)

  it("keeps the old way of those who now go another", function()
    timeline:set_pin(40)
    save("guard.lua", "self:seek(player)", "self:stop()")
    assert.same({ 2 }, timeline.redo.ghosts)
    local old, new = timeline.redo.before:trail(2), timeline.redo.after:trail(2)
    assert.is_true(old[#old].x > 0.5)
    assert.same({ 40, 0 }, { new[1].step, new[#new].x })
  end)

  it("says so when nothing differs", function()
    local before = hash(session)
    timeline:set_pin(40)
    assert.matches("nothing differs", save("guard.lua", "return guard", "return guard -- ok"))
    assert.equal(before, hash(session))
  end)

  it("finds a difference that lasts one tick", function()
    timeline:set_pin(40)
    local blip = "act = function(self) self.blip = self.world:ticks() == 77 or nil"
    assert.matches(
      "tick 77: guard #2: blip is true, not nil",
      save("guard.lua", "act = function(self)", blip)
    )
  end)

  it("finds a finish that is all that differs", function()
    timeline:set_pin(190)
    local finish = "if world:ticks() == 195 then world:finish() end world.data.pointer ="
    assert.matches(
      "tick 195: the scene now finishes",
      save("main.lua", "world.data.pointer =", finish)
    )
  end)

  it("covers what was played after the pin was set", function()
    timeline:set_pin(200)
    session:advance(30, support.key("space", true))
    assert.matches(
      "redid 30 ticks.*tick 201: world.data.spaces is 5, not 1",
      save("main.lua", "0) + 1", "0) + 5")
    )
    assert.equal(5, session:result().report.spaces)
  end)

  it("runs a new setup when the pin is at the start", function()
    timeline:set_pin(0)
    assert.matches("tick 0: player #1 moves", save("main.lua", "start = 10", "start = 9"))
    assert.equal(hash_of_straight_run(), hash(session))
  end)

  it("starts where the user is, if that is the past, and stays there", function()
    timeline:jump(50)
    save("guard.lua", '"player", 3', '"player", 5')
    assert.same({ 50, 200 }, { session.connection.status.steps, timeline:log().length })
    session:advance(150)
    assert.equal(hash_of_straight_run(), hash(session))
  end)

  it("changes nothing when the save does not load", function()
    local before = hash(session)
    for _, pin in ipairs { 0, 40 } do
      timeline:set_pin(pin)
      local summary, problem = save("guard.lua", "return", "return return")
      assert.same({ nil, 200, before }, { summary, session.connection.status.steps, hash(session) })
      assert.matches("^guard.lua:16:", problem.message)
    end
  end)

  it("stops at a fault in the new scripts, and keeps the input after it for the fix", function()
    local before = hash(session)
    timeline:set_pin(40)
    save("guard.lua", "self:seek(player)", "self:seek(playr)")
    assert.matches("unknown global 'playr'", session.connection:take_faults()[1].message)
    assert.is_true(session.connection.status.steps < 140)
    assert.matches("a script now faults", timeline.redo.difference.text)
    save("guard.lua", "playr", "player")
    timeline:jump(200)
    assert.same({ {}, before }, { session.connection.faults, hash(session) })
  end)

  it("replays from just before a fault when its fix is saved, as if it had never been", function()
    local slip = "act = function(self) self.acts = (self.acts or 0) + 1 assert(self.acts < 30)"
    folder:edit("guard.lua", "act = function(self)", slip)
    assert.is_nil(session.timeline:restart())
    session:advance(100)
    assert.same({ 1, 30 }, { #session.connection:take_faults(), session.connection.status.steps })
    save("guard.lua", "assert(self.acts < 30)", "")
    assert.same(
      { {}, {}, 30 },
      { session.connection.faults, timeline:log().faults, session.connection.status.steps }
    )
    assert.equal("tick 30: the fault is gone", timeline.redo.difference.text)
    session:advance(30)
    session:advance(90, support.key("left", true))
    session:advance(50, support.key("left", false))
    assert.equal(hash_of_straight_run(), hash(session))
  end)
end)
