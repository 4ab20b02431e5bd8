local Driver = require "spec.support.driver"
local support = require "spec.timeline.support"

describe("the timeline in the workbench", function()
  local folder, driver, session

  before_each(function()
    folder = support.scene()
    driver = Driver.open(folder.path)
    session = driver.session
    support.approach(session)
    driver.workbench:select(2)
    driver:key("ctrl+t")
  end)

  after_each(function()
    driver:close()
    folder:remove()
  end)

  it("shows the selected agent's states, and goes to where it is clicked", function()
    assert.is_true(driver:find("watch").x < driver:find("Drag to go back").x + 100)
    driver:click_at(12 + 1256 * 90 / 600, driver:find("watch").y)
    assert.equal(90, session.connection.status.steps)
    driver:key("ctrl+left")
    driver:key("ctrl+up")
    assert.equal(29, session.connection.status.steps)
    driver:click("go on from here")
    assert.is_false(session.timeline:is_past())
  end)

  it("says that a recording cannot be edited", function()
    local hash = session:result().hash
    session.timeline.read_only = true
    driver.workbench:edit { edit = "console", code = "world.data.meddled = true" }
    driver:await("a recording cannot be changed")
    assert.equal(hash, session:result().hash)
  end)

  it("pauses when the past has caught up with now", function()
    driver:key("ctrl+left")
    driver:key("f5")
    driver:await("back at now")
    assert.same({ 200, true }, { session.connection.status.steps, driver.workbench.pace.paused })
  end)

  it("redoes from the pin on a save, and explains the first difference", function()
    driver:key("ctrl+home")
    driver:key("ctrl+down")
    driver:key("f9")
    driver:key("ctrl+end")
    folder:edit("guard.lua", '"player", 3', '"player", 5.05')
    driver:await("^First difference at tick 111")
    driver:click("^First difference")
    driver:key("ctrl+e")
    assert.equal(111, session.connection.status.ticks)
    assert.truthy(driver:find("within 5.05 m: player #1"))
  end)
end)
