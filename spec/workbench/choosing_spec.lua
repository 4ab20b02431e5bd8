local Driver = require "spec.support.driver"
local new_folder = require "spec.support.folder"

local KITCHEN = [[
local wits = require "wits"
local tree = wits.tree

local function job(name)
  return tree.action(name, function(self) self:wait(1) self[name] = true end)
end
local function facts(self) return { crop = self.harvest, meal = self.cook, fed = self.eat } end
local function stove(self) return self.world:find("stove") end

local cook = wits.machine("cook")
cook:state("work", { tree = tree.priority {
  tree.plan {
    goal = { rich = true },
    facts = facts,
    { needs = { crop = true, market = true }, gives = { rich = true }, job "sell" },
    { gives = { crop = true }, job "steal" },
  },
  tree.claim("bell", 0, job "ring"),
  tree.plan {
    goal = { fed = true },
    facts = facts,
    { gives = { meal = true }, tree.action("beg", function() return false end) },
    { gives = { crop = true }, cost = 4, job "harvest" },
    { needs = { crop = true }, gives = { meal = true }, tree.claim(stove, job "cook") },
    { needs = { meal = true }, gives = { fed = true }, job "eat" },
  },
} })

return { setup = function(world)
  world:spawn { name = "ann", brain = cook }
  world:spawn { name = "stove", x = 3 }
end }
]]

local folder, driver

before_each(function()
  folder = new_folder {}
  folder:write("main.lua", KITCHEN)
  driver = Driver.open(folder.path)
  driver:select("ann")
end)

after_each(function()
  driver:close()
  folder:remove()
end)

describe("the workbench", function()
  it("shows a plan as its steps, with the present one marked", function()
    driver:step(90)
    driver:expect("plan for fed", "1. harvest", "done", "2. cook", "now", "3. eat", "beg", "failed")
    driver:key("ctrl+d")
    driver:click("work tree")
    driver:await("crop → meal")
    driver:expect("→ crop (cost 4)")
  end)

  it("shows a claim at both ends", function()
    driver:step(90)
    driver:expect("Claims", "holds")
    local function claims_drawn()
      local options = { selected = driver.workbench.viewport.selected, senses = "off" }
      return driver.workbench:ask("overlays", options)[1].claims
    end
    local drawn = claims_drawn()
    assert.same({ 0, 3 }, { drawn[1].holder.x, drawn[1].held.x })
    driver:click("stove #2")
    driver:expect("held by", "ann #1")
    assert.same(drawn, claims_drawn())
  end)

  it("explains a plan, a claim, and the facts that nothing can give", function()
    driver:step(1)
    driver:key("ctrl+e")
    driver:expect("plan for rich: nothing can give market", 'claim "bell": taken')
    driver:expect("plan for fed: beg → eat (cost 2)")
  end)
end)
