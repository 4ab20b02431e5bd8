local open_sample = require "spec.workbench.sample_scene"
local system = require "wits.os.system"
local theme = require "wits.app.workbench.theme"

local folder, driver

before_each(function()
  folder, driver = open_sample()
end)
after_each(function() driver:close() end)

describe("the diagram", function()
  local function fill_of(name)
    local word = driver:find(name)
    return driver.workbench.screen:pixel(word.x, word.y + 10)
  end

  before_each(function() driver:key("ctrl+d") end)

  it("lights the selected agent's state, and counts the agents in each", function()
    driver:select("rex")
    driver:key("ctrl+i")
    assert.same({ theme.accent, theme.button }, { fill_of("sit"), fill_of("play") })
    driver:expect("2")
    driver:lua("self:switch('play')")
    assert.same({ theme.button, theme.accent }, { fill_of("sit"), fill_of("play") })
    driver:expect("1")
  end)

  it("flashes the edge that anyone takes, and marks the selected agent's last", function()
    assert.equal(theme.dim, driver:find("when after(1)").color)
    driver:step(60)
    assert.equal(theme.warning, driver:find("when after(1)").color)
    driver:select("rex")
    driver:key("ctrl+i")
    driver:lua("self:fire('bang')")
    driver:click("^dog$")
    driver:expect("^calm$")
    assert.same(
      { theme.warning, theme.ink },
      { driver:find("bang").color, driver:find("calm").color }
    )
  end)

  it("picks out the edges that leave the state under the pointer", function()
    local chase = driver:find("chase")
    driver:send { "motion", chase.x, chase.y }
    assert.same({ theme.ink, theme.dim }, { driver:find("lost").color, driver:find("calm").color })
  end)

  it(
    "opens on the tree that the selected agent lives in, unless the user chose otherwise",
    function()
      driver:step(70)
      driver:select("rex")
      driver:expect("^utility$")
      assert.is_nil(driver:find("^startled$"))
      driver:click("^dog$")
      driver:select("旺财")
      driver:expect("^startled$")
    end
  )

  it("shows a tree with its running node and scores", function()
    driver:select("rex")
    driver:key("ctrl+i")
    driver:step(70)
    driver:click("play tree")
    assert.same({ theme.good, theme.button }, { fill_of("fetch"), fill_of("dig") })
    driver:expect("0.25", "0.75")
  end)

  it("sets a breakpoint on an edge, which outlasts a reload", function()
    driver:click("when after(1)")
    folder:edit("dog.lua", "return dog", "dog:state('\"}\\n<睡\\xFF>') return dog")
    driver:await("^<睡")
    driver:step(500)
    assert.equal(60, driver.session.connection.status.ticks)
  end)

  it("says so when Graphviz is missing", function()
    local path = os.getenv("PATH")
    finally(function() system.setenv("PATH", path) end)
    system.setenv("PATH", folder.path)
    driver:click("play tree")
    driver:expect("The diagram needs Graphviz")
  end)

  it("refuses a machine that is too large", function()
    folder:edit("dog.lua", "return dog", "for i = 1, 1001 do dog:state('s' .. i) end return dog")
    driver:await("too many to lay out")
  end)
end)

describe("an edge that nearly every state has", function()
  local SCENE = [[
local wits = require "wits"
local bot = wits.machine("bot")
bot:state("a", { on = { next = "b", hit = "dead" } })
bot:state("b", { on = { next = "c", hit = "dead" } })
bot:state("c", { on = { next = "safe", hit = "dead" } })
bot:state("safe", { on = { next = "a" } })
bot:state("dead")
return { setup = function(world) world:spawn { name = "bot", brain = bot } end }]]

  it("is drawn once, and stands for each of its copies", function()
    local scene <close> = require "spec.support.folder" { ["main.lua"] = SCENE }
    local window <close> = require("spec.support.driver").open(scene.path)
    window:key("ctrl+d")
    window:select("bot")
    window:key("ctrl+i")
    window:expect("^but safe$")
    assert.equal(1, select(2, window:shown():gsub("\nhit\n", "")))
    assert.equal(theme.ink, window:find("hit").color)
    window:click("hit")
    assert.equal(3, #window.workbench.breakpoints.list)
    window:click("hit")
    assert.equal(0, #window.workbench.breakpoints.list)
    window:send { "motion", 0, 0 }
    window:lua("self:switch('safe')")
    assert.equal(theme.dim, window:find("hit").color)
    window:lua("self:switch('c') self:fire('hit')")
    assert.equal(theme.warning, window:find("hit").color)
  end)
end)
