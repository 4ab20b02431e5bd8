local Desk = require "spec.support.desk"
local support = require "spec.timeline.support"

describe("the timeline in the viewer", function()
  local folder, desk, session

  before_each(function()
    folder = support.scene()
    desk = Desk.open(folder.path)
    session = desk.session
    support.approach(session)
    desk.viewer:select(2)
    desk:key("ctrl+t")
  end)

  after_each(function()
    desk:close()
    folder:remove()
  end)

  it("shows the selected agent's states, and goes to where it is clicked", function()
    assert.is_true(desk:find("watch").x < desk:find("Drag to go back").x + 100)
    desk:click_at(12 + 1256 * 90 / 600, desk:find("watch").y)
    assert.equal(90, session.status.steps)
    desk:key("ctrl+left")
    desk:key("ctrl+up")
    assert.equal(29, session.status.steps)
    desk:click("go on from here")
    assert.is_false(session.timeline:is_past())
  end)

  it("says that a recording cannot be edited", function()
    local hash = session:result().hash
    session.timeline.sealed = true
    desk.viewer:edit { edit = "console", code = "world.data.meddled = true" }
    desk:await("a recording cannot be changed")
    assert.equal(hash, session:result().hash)
  end)

  it("pauses when the past has caught up with now", function()
    desk:key("ctrl+left")
    desk:key("f5")
    desk:await("back at now")
    assert.same({ 200, true }, { session.status.steps, desk.viewer.pace.paused })
  end)

  it("redoes from the pin on a save, and explains the first difference", function()
    desk:key("ctrl+home")
    desk:key("ctrl+down")
    desk:key("f9")
    desk:key("ctrl+end")
    folder:edit("guard.lua", '"player", 3', '"player", 5.05')
    desk:await("^First difference at tick 111")
    desk:click("^First difference")
    desk:key("ctrl+e")
    assert.equal(111, session.status.ticks)
    assert.truthy(desk:find("within 5.05 m: player #1"))
  end)
end)
