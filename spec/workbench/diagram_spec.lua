local open_yard = require "spec.workbench.yard"
local system = require "wits.os.system"
local theme = require "wits.app.workbench.theme"

local folder, desk

before_each(function()
  folder, desk = open_yard()
end)
after_each(function() desk:close() end)

describe("the diagram", function()
  local function fill_of(name)
    local word = desk:find(name)
    return desk.viewer.screen:pixel(word.x, word.y + 10)
  end

  before_each(function() desk:key("ctrl+d") end)

  it("lights the selected agent's state, and counts the agents in each", function()
    desk:select("rex")
    desk:key("ctrl+i")
    desk:await("^chase$")
    assert.same({ theme.accent, theme.button }, { fill_of("sit"), fill_of("play") })
    desk:expect("2")
    desk:lua("self:switch('play')")
    assert.same({ theme.button, theme.accent }, { fill_of("sit"), fill_of("play") })
    desk:expect("1")
  end)

  it("flashes the edge that anyone takes, and marks the selected agent's last", function()
    desk:await("^chase$")
    assert.equal(theme.dim, desk:find("when after(1)").color)
    desk:step(60)
    assert.equal(theme.warning, desk:find("when after(1)").color)
    desk:select("rex")
    desk:key("ctrl+i")
    desk:lua("self:fire('bang')")
    assert.same({ theme.warning, theme.ink }, { desk:find("bang").color, desk:find("calm").color })
  end)

  it("picks out the edges that leave the state under the pointer", function()
    local chase = desk:await("^chase$")
    desk:send { "motion", chase.x, chase.y }
    assert.same({ theme.ink, theme.dim }, { desk:find("lost").color, desk:find("calm").color })
  end)

  it("ties each label to its own edge", function()
    desk:await("^chase$")
    local tied = 0
    for _, arrow in ipairs(desk.viewer.ui:state("diagram").layout.arrows) do
      if arrow.caption then
        local x0, y0, x1, y1 = table.unpack(arrow.tie)
        assert.near(arrow.caption.width / 2, math.abs(x0 - arrow.caption.x), 2)
        assert.near(0, math.sqrt((x1 - x0) ^ 2 + (y1 - y0) ^ 2), 30)
        tied = tied + 1
      end
    end
    assert.equal(7, tied)
  end)

  it("shows a tree with its running node and scores", function()
    desk:select("rex")
    desk:key("ctrl+i")
    desk:step(70)
    desk:click("play tree")
    desk:await("^fetch$")
    assert.same({ theme.good, theme.button }, { fill_of("fetch"), fill_of("dig") })
    desk:expect("0.25", "0.75")
  end)

  it("sets a breakpoint on an edge, which outlasts a reload", function()
    desk:await("^chase$")
    desk:click("when after(1)")
    folder:edit("dog.lua", "return dog", "dog:state('\"}\\n<睡\\xFF>') return dog")
    desk:await("^<睡")
    desk:step(500)
    assert.equal(60, desk.session.status.ticks)
  end)

  it("says so when Graphviz is missing", function()
    local path = os.getenv("PATH")
    finally(function() system.setenv("PATH", path) end)
    system.setenv("PATH", folder.path)
    desk:click("play tree")
    desk:expect("The diagram needs Graphviz")
  end)

  it("refuses a machine that is too large", function()
    folder:edit("dog.lua", "return dog", "for i = 1, 1001 do dog:state('s' .. i) end return dog")
    desk:await("too many to lay out")
  end)
end)
