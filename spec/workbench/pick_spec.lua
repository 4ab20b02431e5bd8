local Driver = require "spec.support.driver"
local levels = require "spec.support.levels"
local new_folder = require "spec.support.folder"

local YARD = [[
local wits = require "wits"

local function counted(cell, self)
  self.asked = self.asked + 1
  return self:exists() and cell.x ~= 2.5
end
local function eastward(cell) return cell.x end

local scout = wits.machine("scout")
scout:state("hide", { act = function(self)
  local options = { range = 5, hidden_from = { 7.5, 2.5 }, min = 0.5, filter = counted }
  options.score = self.world:ticks() > 5 and eastward or nil
  self.cover = wits.pick(self, options)
end })

return {
  world = { map = "yard.map" },
  setup = function(world)
    world:spawn { name = "scout", brain = scout, x = 2.5, y = 0.5, data = { asked = 0 } }
    world:spawn { name = "bob", x = 6.5, y = 4.5 }
  end,
}
]]

local folder, driver

before_each(function()
  local rows = { "........", "........", "...#....", "........", "........" }
  folder = new_folder { ["main.lua"] = YARD, ["yard.map"] = levels.file(rows) }
  driver = Driver.open(folder.path)
  driver:select("scout")
end)

after_each(function()
  driver:close()
  folder:remove()
end)

local function point_at(x, y) driver:send { "motion", driver:on_screen(x, y) } end

describe("the selected agent's last pick", function()
  it("tells what became of the cell under the pointer", function()
    driver:step(1)
    for verdict, cell in pairs {
      ["picked at tick 1: cost 2.41"] = { 1.5, 2.5 },
      ["cost 2.83: no cheaper than the one picked"] = { 0.5, 2.5 },
      ["ruled out: the filter said no, cost 2"] = { 2.5, 2.5 },
      ["ruled out: in sight of hidden_from, cost 2"] = { 4.5, 0.5 },
    } do
      point_at(table.unpack(cell))
      driver:expect(verdict)
    end
    driver:step(9)
    point_at(0.5, 2.5)
    driver:expect("score 0.5, cost 2.83")
    driver:select("bob")
    point_at(0.5, 2.5)
    assert.is_nil(driver:find("score 0.5"))
  end)

  it("leaves the run as it would have been", function()
    driver:step(10)
    local unwatched <close> = Driver.open(folder.path)
    unwatched:step(10)
    assert.equal(unwatched.workbench:ask("hash"), driver.workbench:ask("hash"))
    assert.is_nil(unwatched.workbench:ask("last_pick", 1))
  end)

  it("is explained", function()
    driver:step(1)
    driver:key("ctrl+e")
    driver:expect("pick among %d+ cells → .*1.5.*cost 2.41", "ruled out: .*1 by filter")
    assert.is_nil(driver:find("exists%(%) →"))
  end)
end)
