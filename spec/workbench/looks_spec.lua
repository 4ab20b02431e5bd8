local Driver = require "spec.support.driver"
local locations = require "wits.app.cli.locations"
local new_folder = require "spec.support.folder"
local text = require "wits.app.workbench.text"
local theme = require "wits.app.workbench.theme"

describe("the diagram's pane", function()
  local SCENE = [[
local wits = require "wits"
local chain = wits.machine("chain")
for i = 1, 4 do chain:state("state" .. i, { on = { next = "state" .. i %% 4 + 1 } }) end
return { world = { bounds = { 0, 0, %d, %d } },
  setup = function(world) world:spawn { brain = chain, x = 1, y = 1 } end }]]

  local function open(across, down)
    local driver = Driver.open(new_folder({ ["main.lua"] = SCENE:format(across, down) }).path)
    driver:key("ctrl+d")
    return driver, driver.workbench.viewport.camera.view
  end

  it("lies under a wide level, with the diagram running across", function()
    local driver <close>, view = open(40, 10)
    assert.same({ 1280, 31 }, { view.width, view.scale })
    assert.is_true(driver:find("state4").x > driver:find("state1").x + 200)
  end)

  it("stands next to a tall level, with the diagram running down", function()
    local driver <close>, view = open(10, 12)
    assert.is_true(view.width < 1280 and view.scale > 60)
    assert.is_true(driver:find("state4").y > driver:find("state1").y + 150)
  end)

  it("leaves room for the panels that share its side", function()
    local driver <close> = open(40, 10)
    driver:key("ctrl+p")
    driver:key("ctrl+o")
    for _, place in ipairs(driver.workbench.dock.places) do
      if place.panel.side == "bottom" then assert.is_true(place.box.height >= 180) end
    end
  end)

  it("stays as the user drags it", function()
    local driver <close>, view = open(10, 12)
    local edge = view.width
    driver:send(
      { "button", edge, 300, 1, true },
      { "motion", 400, 300 },
      { "button", 400, 300, 1, false }
    )
    driver:frame()
    assert.equal(400, view.width)
  end)
end)

it("labels and notes keep off one another and the scene's text", function()
  local folder <close> = new_folder {
    ["main.lua"] = [[
local wits = require "wits"
local holder = wits.machine("holder")
holder:state("#holding", { enter = function(self) self:claim("#key") end })
return { world = { bounds = { 0, 0, 40, 20 } },
  setup = function(world)
    world:spawn { name = "holder", brain = holder, x = 20, y = 10, solid = false }
    for i = 1, 12 do
      world:spawn { name = "#agent " .. i, x = 17 + i % 4 * 1.7, y = 7 + i // 4 * 1.9 }
    end
  end,
  draw = function(_, g) g:text(20, 11, "#sign", { size = 12 }) end }]],
  }
  local driver <close> = Driver.open(folder.path)
  driver:step(1)
  driver.workbench:select(1)
  driver:frame()
  local boxes = {}
  for _, word in ipairs(driver.words) do
    local is_shadow = word.color == theme.shadow
    if word.text:find("^#") and not is_shadow then
      word.width = text.width(driver.workbench.screen, word.text, theme.label)
      for _, other in ipairs(boxes) do
        local across = math.abs(word.x - other.x) < (word.width + other.width) / 2
        assert.is_false(across and math.abs(word.y - other.y) < 16, word.text .. other.text)
      end
      table.insert(boxes, word)
    end
  end
  driver:expect("#holding", "#key", "#sign")
  assert.is_true(#boxes >= 9)
end)

it("the window's title names the scene's folder, however that was given", function()
  local here = require("lfs").currentdir():match("[^/]*$")
  for scene, name in pairs {
    ["."] = here,
    ["main.lua"] = here,
    ["scripts/patrol/"] = "patrol",
    ["scripts/patrol/../村/main.lua"] = "村",
    ["/games/duel.lua"] = "duel.lua",
  } do
    assert.equal(name, locations.name_of(scene))
  end
end)

it("only an agent that has moved, been turned or can see has an arrowhead", function()
  local folder <close> = new_folder {
    ["main.lua"] = [[
local wits = require "wits"
local bush, camera = wits.machine("bush"), wits.machine("camera")
bush:state("ripe")
camera:state("on", { when = { { wits.sense.sees("thief", 5, 1), to = "on" } } })
return { world = { bounds = { 0, 0, 12, 8 } }, setup = function(world)
  for i, body in ipairs { {}, { brain = bush }, { brain = camera }, { heading = 1 }, {} } do
    body.x, body.y, body.color = 2 * i, 4, "white"
    local agent = world:spawn(body)
    if i == 5 then agent:move(1, 0) end
  end
end }]],
  }
  local driver <close> = Driver.open(folder.path)
  driver:step(1)
  driver:lua("world:agents()[5]:stop()")
  driver:step(2)
  local pointed = {}
  for i = 1, 5 do
    local function pixel(dy)
      return driver.workbench.screen:pixel(driver:on_screen(2 * i + 0.05, 4 + dy))
    end
    pointed[i] = pixel(0) ~= pixel(-0.42)
  end
  assert.same({ false, false, true, true, true }, pointed)
end)
