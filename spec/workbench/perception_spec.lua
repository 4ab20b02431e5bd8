local Driver = require "spec.support.driver"
local folder = require "spec.support.folder"
local levels = require "spec.support.levels"

local MAIN = [[
local guard = require("wits").machine("guard", { perception = { range = 3, notice = 1 } })
guard:state("idle")
return {
  world = { map = "level.map" },
  setup = function(world)
    world:spawn { name = "ann", brain = guard, x = 0.5, y = 0.5 }
    world:spawn { name = "cat", x = 0.5, y = 2.5 }
  end,
}]]

describe("perception in the window", function()
  local driver
  before_each(function()
    local map = levels.file { "..#..", "..#..", "..#.." }
    driver = Driver.open(folder({ ["main.lua"] = MAIN, ["level.map"] = map }).path)
  end)
  after_each(function() driver:close() end)

  it("lists memories, and leaves a ghost where someone was last seen", function()
    driver:select("ann")
    driver:step(30)
    driver:expect("Memories", "0.50  cat #2", "in view")
    driver:lua [[world:find("cat"):despawn()]]
    driver:step(30)
    driver:expect("0.45  cat #2", "cat #2, seen 0.5 s ago")
  end)

  it("shows the memories of an earlier tick after a rewind", function()
    driver:select("ann")
    driver:step(60)
    driver:expect("1.00  cat #2")
    driver.workbench.timeline:jump(15)
    driver:await("0.25  cat #2")
  end)

  it("spreads a noise on its own side of a wall, for a moment", function()
    driver:lua "world:noise(1.5, 1.5, 3)"
    driver:step(30)
    local cells = driver.workbench:ask("noises", 0.8)[1].cells
    assert.equal(6 * 3, #cells)
    driver:step(30)
    assert.same({}, driver.workbench:ask("noises", 0.8))
  end)
end)
