local Driver = require "spec.support.driver"
local new_folder = require "spec.support.folder"

local SCENE = [[
local wits = require "wits"
local tree = wits.tree
local function job(name, seconds)
  return tree.action(name, function(self) self:wait(seconds) end)
end
local function option(score, node) return { score = function() return score end, node } end
local function is_dark() return false end
local function rest(self)
  local function is_rested() return false end
  self:await(is_rested)
end
local smith = wits.machine("smith")
smith:state("work", { tree = tree.utility {
  option(6, tree.cooldown(10, job("drink", 0.5))),
  option(5, tree.during(is_dark, job("sleep", 9))),
  option(4, tree.claim("anvil", job("forge", 20))),
  option(3, tree.plan { goal = { rich = true }, facts = function() return {} end,
    { needs = { ore = true }, gives = { rich = true }, job("smelt", 1) } }),
  option(2, tree.cooldown(9, tree.timeout(3, job("sweep", 20)))),
  option(1, tree.action(rest)),
} })
return { setup = function(world)
  world:spawn { name = "ann", brain = smith, x = -3 }
  world:spawn { name = "bob", brain = smith, x = 3 }
end }]]

local folder, driver

before_each(function()
  folder = new_folder { ["main.lua"] = SCENE }
  driver = Driver.open(folder.path, { height = 1100 })
  driver:step(92)
end)

after_each(function()
  driver:close()
  getmetatable(folder).__close(folder)
end)

describe("a tree's actions", function()
  it("label their agents, and find them", function()
    driver:expect("forge", "sweep")
    driver:select("swee")
    assert.equal(2, driver.workbench.viewport.selected)
  end)

  it("have one colour each, in the viewport and in every agent's band", function()
    driver:key("ctrl+4")
    local colors, screen = driver.workbench.cache:machines()[1].colors, driver.workbench.screen
    assert.not_equal(colors.forge, colors.sweep)
    assert.equal(colors.forge, screen:pixel(driver:on_screen(-3, 0.4)))
    assert.equal(colors.sweep, screen:pixel(driver:on_screen(3, 0.4)))
    local function stripe_of(name, action)
      driver:select(name)
      driver.workbench.dock.open.inspector = nil
      driver:send()
      local word = driver:find(action)
      assert.is_true(word.y > 1000)
      return screen:pixel(word.x // 1, (word.y - 9) // 1)
    end
    driver:key("ctrl+4")
    driver.workbench.dock.open.timeline = true
    assert.equal(stripe_of("ann", "drink"), stripe_of("bob", "drink"))
    assert.not_equal(stripe_of("ann", "forge"), stripe_of("bob", "sweep"))
  end)

  it("say why they do not run, and what time is left, without changing the run", function()
    local hash = driver.session.connection:request("hash")
    driver:select("bob")
    driver:expect("cooling down, 9.0 s left", "is_dark does not hold", "anvil is taken")
    driver:expect("there is no plan for rich", "a lower score   1", "^2.0 s left")
    assert.equal(hash, driver.session.connection:request("hash"))
  end)

  it("are listed with how they ended, also after a rewind", function()
    driver:select("bob")
    driver:step(150)
    driver:expect("succeeded after 0.5 s", "aborted after 3.0 s", "'timeout 3' ran out")
    driver:expect("under way", "awaits is_rested")
    driver.session.timeline:jump(60)
    driver:send()
    driver:expect("succeeded after 0.5 s")
    assert.is_nil(driver:find "aborted after")
  end)

  it("keep their names in the list when a reload reshapes the tree", function()
    driver:select("bob")
    driver:step(150)
    folder:edit("main.lua", '  option(5, tree.during(is_dark, job("sleep", 9))),\n', "")
    assert.truthy(driver.session.connection:request("reload"))
    driver:send()
    driver:expect("aborted after 3.0 s", "drink")
    assert.is_nil(driver:find "took over")
  end)

  it("stop the run at a breakpoint", function()
    driver:key("ctrl+b")
    driver:enter("rest")
    driver:step(500)
    driver:expect("smith starts rest", "stopped at tick 21%d: bob #2: starts rest")
  end)
end)
