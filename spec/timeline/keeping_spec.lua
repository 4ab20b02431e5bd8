-- What Ctrl+S and Ctrl+K keep, whatever happens to the run next.
local Desk = require "spec.support.desk"
local lfs = require "lfs"
local read_recording = require "wits.app.timeline.recording.reader"
local support = require "spec.timeline.support"

local folder, desk, here

before_each(function()
  folder, here = support.scene(), lfs.currentdir()
  lfs.chdir(folder.path)
  desk = Desk.open(folder.path)
  support.approach(desk.session)
end)

after_each(function()
  lfs.chdir(here)
  desk:close()
  folder:remove()
end)

local function recording(name)
  local read = assert(read_recording(name))
  return { whole = read.whole, length = read.take.length, reloads = read.take.reloads }
end

describe("a recording saved with Ctrl+S", function()
  local TURNS = {
    ["a restart"] = function() desk:key "ctrl+r" end,
    ["a redo"] = function()
      desk.session.timeline:set_pin(40)
      folder:edit("guard.lua", '"player", 3', '"player", 5')
      assert(desk.session:reload())
    end,
    ["going on from the past"] = function()
      desk.session.timeline:jump(40)
      desk:key "ctrl+Return"
    end,
  }

  for name, turn in pairs(TURNS) do
    it("outlasts " .. name, function()
      desk:key "ctrl+s"
      desk:step(10)
      turn()
      desk:step(5)
      assert.matches("^wits%-1.wits keeps the run as it was", desk:last_line().text)
      assert.same({ whole = true, length = 210, reloads = {} }, recording "wits-1.wits")
      desk:key "ctrl+s"
      desk.viewer:close()
      assert.equal(desk.session.status.steps, recording("wits-2.wits").length)
    end)
  end

  it("goes on through a plain reload and a look at the past, and is whole on closing", function()
    desk:key "ctrl+s"
    folder:edit("guard.lua", '"player", 3', '"player", 5')
    assert(desk.session:reload())
    desk:step(10)
    desk.session.timeline:jump(40)
    desk:step(5)
    desk.viewer:close()
    assert.same({ whole = true, length = 210, reloads = { 200 } }, recording "wits-1.wits")
  end)
end)

it("a spec of a fault says, clear of the fault's panel, that it fails with that fault", function()
  folder:edit("guard.lua", "act = function(self) end", 'act = function(self) error "oops" end')
  desk:key "ctrl+r"
  desk:step(1)
  desk:key "ctrl+k"
  local notice = desk:await "^wrote spec/moment_1_spec.lua; it fails until .* guard.lua:13: oops"
  assert.is_true(notice.y < desk:find("Fault").y)
end)
