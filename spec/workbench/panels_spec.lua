local Driver = require "spec.support.driver"
local open_sample = require "spec.workbench.sample_scene"
local process = require "spec.support.process"
local text = require "wits.app.workbench.text"
local theme = require "wits.app.workbench.theme"
local wits = require "wits"

local PANEL_KEYS = { "ctrl+i", "ctrl+d", "ctrl+l", "ctrl+b", "ctrl+p", "ctrl+o" }

local folder, driver

before_each(function()
  folder, driver = open_sample()
end)
after_each(function() driver:close() end)

describe("the workbench", function()
  describe("overlays", function()
    local function overlay()
      return driver.workbench:ask("overlays", { selected = 2, senses = "selected" })[1]
    end

    it("have each agent's own ranges, cones and target", function()
      assert.same({ { range = 2.5, tag = "cat" } }, overlay().senses)
      driver:lua("world:find('rex'):switch('chase', world:find('cat'))")
      assert.same({ x = 18, y = 8, shunned = false }, overlay().target)
      local cone, side = overlay().senses[1].cone, 3 * math.sqrt(0.5)
      assert.near(4 + side, cone[3], 1e-6)
      assert.near(4 - side, cone[4], 1e-6)
    end)

    it("switch between the selected agent, all and none", function()
      driver:select("rex")
      driver:expect("cat 2.5 m")
      driver:key("ctrl+1")
      driver:key("ctrl+1")
      assert.is_nil(driver:find("cat 2.5 m"))
    end)

    it("colour agents by state, with a legend", function()
      driver:lua("world:find('rex'):switch('play')")
      driver:key("ctrl+4")
      local screen = driver.workbench.screen
      assert.equal(theme.categories[2], screen:pixel(driver:on_screen(4, 4.4)))
      assert.equal(theme.categories[1], screen:pixel(driver:on_screen(10, 2.4)))
    end)
  end)

  it("shows a fault, and then a save that does not load, until the fix is saved", function()
    local SCENE = "return { update = function() %s end }"
    local broken <close> = Driver.open(folder:write("broken.lua", SCENE:format "error 'oops'"))
    broken:step(1)
    broken:expect("Fault", "broken.lua:1: oops")
    folder:write("broken.lua", SCENE:format "(")
    broken:await "The save did not load"
    folder:write("broken.lua", SCENE:format "")
    process.wait_until(function()
      broken:frame()
      return not broken:find "The save did not load"
    end, function() return "the save to load" end)
    assert.is_nil(broken:find "Fault")
  end)

  describe("after it has moved an agent out from under a fault's panel,", function()
    local SCENE = [[
      local brain = require("wits").machine("m"):state("s", { stay = function() error "oops" end })
      return {
        world = { bounds = { 0, 0, 24, 16 } },
        setup = function(world) world:spawn { brain = brain, x = 12, y = 15 } end,
      }]]

    ---@return number before, number during, number after the view's top, in points
    local function go_through_fault(meanwhile)
      local broken <close> = Driver.open(folder:write("broken.lua", SCENE))
      local viewport = broken.workbench.viewport
      local function settled()
        broken:frame()
        broken.workbench:aim_camera()
        return viewport.camera.view.y
      end
      local before = settled()
      broken:step(1)
      meanwhile(viewport.camera)
      local during = settled()
      broken:key "F5"
      return before, during, settled()
    end

    it("puts the view back when the run goes on", function()
      local before, during, after = go_through_fault(function() end)
      assert.is_true(during < before - 100)
      assert.near(before, after, 1)
    end)

    it("leaves a view that the user has panned", function()
      local _, during, after = go_through_fault(function(camera) camera:pan(0, 30) end)
      assert.near(during, after, 1)
    end)
  end)

  it("moves a fault's advice under the heading where it does not fit beside it", function()
    local scene = folder:write("broken.lua", "return { update = function() error 'oops' end }")
    for width, under in pairs { [1280] = false, [420] = true } do
      local broken <close> = Driver.open(scene, { width = width, height = 600 })
      broken:step(1)
      local below = broken:find("Save a fix").y - broken:find("Fault").y
      assert.equal(under, below > text.height(theme.small))
    end
  end)

  it("shows a notice above the scene's lines at the bottom", function()
    local scene = 'return { draw = function(_, g) g:hud("score", { at = "bottom" }) end }'
    local noticed <close> = Driver.open(folder:write("hud.lua", scene))
    noticed.workbench:notify "news"
    noticed:frame()
    local line_height = text.height(theme.body)
    assert.is_true(noticed:find("news").y + line_height < noticed:find("score").y)
  end)

  it("gives the tick's cost by phase and state", function()
    driver:key("ctrl+p")
    driver:step(70)
    driver:await("a tick$")
    driver:expect("motion", "play score", "dog.lua:9")
  end)

  it("never lets panels overlap, in a window of any size", function()
    for _, size in ipairs { { 1280, 800, 1 }, { 320, 240, 2 }, { 700, 1000, 1.5 } } do
      local small <close> =
        Driver.open(folder.path, { width = size[1], height = size[2], density = size[3] })
      for _, key in ipairs(PANEL_KEYS) do
        small:key(key)
      end
      local view = small.workbench.viewport.camera.view
      local boxes, area = { { x = 0, y = 0, width = view.width, height = view.height } }, 0
      for _, place in ipairs(small.workbench.dock.places) do
        if place.panel.side then table.insert(boxes, place.box) end
      end
      for i, a in ipairs(boxes) do
        area = area + a.width * a.height
        for _, b in ipairs { table.unpack(boxes, i + 1) } do
          local across = a.x + a.width <= b.x or b.x + b.width <= a.x
          assert.is_true(across or a.y + a.height <= b.y or b.y + b.height <= a.y)
        end
      end
      assert.equal(size[1] * size[2], area)
    end
  end)

  it("keeps the first switches in a narrow window", function()
    local narrow <close> = Driver.open(folder.path, { width = 640, height = 420 })
    narrow:expect("F1 keys", "inspector")
    assert.is_nil(narrow:find("overlays"))
  end)

  it("closes the keys at Escape, which the scene does not see", function()
    driver:key("f1")
    driver:expect("Keys")
    driver:send { "key", "Escape", true }
    driver:step(1)
    assert.is_nil(driver:find("Keys"))
    assert.equal("false", driver:lua("world:key_down('escape')"))
  end)

  it("resizes a side by its edge", function()
    driver:key("ctrl+i")
    driver:send(
      { "button", 940, 300, 1, true },
      { "motion", 840, 310 },
      { "button", 840, 310, 1, false }
    )
    assert.equal(840, driver.workbench.viewport.camera.view.width)
  end)

  for _, scene in ipairs { "patrol", "crowd", "stealth", "village" } do
    it("leaves the hash of " .. scene .. " as it is headless", function()
      local watched <close> = Driver.open("scripts/" .. scene)
      for _, key in ipairs {
        "ctrl+1",
        "ctrl+2",
        "ctrl+3",
        "ctrl+4",
        "ctrl+5",
        table.unpack(PANEL_KEYS),
      } do
        watched.workbench.registry.by_key[key].perform(watched.workbench)
      end
      local code = "self:nearest(nil, 9) and world:random() + math.random() > 2"
      table.insert(watched.workbench.breakpoints.list, { code = code, agent = 2 })
      for frame = 1, 10 do
        watched.workbench:select(frame % 5 + 1)
        watched:step(40)
      end
      local world = wits.load("scripts/" .. scene)
      world:step(400)
      assert.equal(world:hash(), watched.session:result().hash)
    end)
  end
end)
