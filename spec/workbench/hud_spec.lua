local Driver = require "spec.support.driver"
local new_folder = require "spec.support.folder"

local SCENE = [[
return { draw = function(_, g)
  for _, at in ipairs { "top_left", "top_right", "bottom_left", "bottom_right" } do
    g:hud("a line of some length at the " .. at, { at = at })
  end
end }]]

it("the HUD's blocks give way to one another only where the view is narrow", function()
  local folder <close> = new_folder { ["main.lua"] = SCENE }
  local function offsets(width)
    local driver <close> = Driver.open(folder.path, { width = width })
    local function y(at) return driver:find(at .. "$").y end
    return y "top_right" - y "top_left", y "bottom_left" - y "bottom_right"
  end
  assert.same({ 0, 0 }, { offsets(1280) })
  assert.is_true(math.min(offsets(400)) > 24)
end)

describe("a level that is shown whole", function()
  local LEVEL = [[
return { world = { bounds = { 0, 0, %d, %d } }, draw = function(world, g)
  local words = world:time() < 0.5 and "a longer line\nand more" or "a"
  for _, at in ipairs { %s } do g:hud(words, { at = at }) end
end }]]

  for _, case in ipairs {
    { 16, 10, "'top_left'" },
    { 40, 10, "'top', 'bottom_right', 'left'" },
    { 10, 30, "'top_left', 'top_right', 'bottom', 'right'" },
  } do
    it(
      ("of %d by %d is clear of a HUD at %s, and keeps still"):format(table.unpack(case)),
      function()
        local folder <close> = new_folder { ["main.lua"] = LEVEL:format(table.unpack(case)) }
        local driver <close> = Driver.open(folder.path)
        local left, top = driver:on_screen(0, 0)
        local right, bottom = driver:on_screen(case[1], case[2])
        assert.is_true(right - left > 1000 or bottom - top > 640)
        for _, word in ipairs(driver.words) do
          local across = word.x + 35 > left and word.x - 35 < right
          assert.is_false(across and word.y + 10 > top and word.y - 10 < bottom, word.text)
        end
        driver:step(60)
        assert.same({ left, top }, { driver:on_screen(0, 0) })
      end
    )
  end
end)

it("a level that the camera moves over keeps out from under the HUD", function()
  local folder <close> = new_folder {
    ["main.lua"] = [[
return { world = { bounds = { 0, 0, 100, 100 } }, draw = function(_, g)
  g:rect(0, 0, 100, 100, { fill = "#ff0000" })
  g:camera({ x = 40, y = 60 }, 6)
  g:hud("one\ntwo\nthree\nfour\nfive\nsix\nseven")
  g:hud("clock", { at = "top" })
end }]],
  }
  local driver <close> = Driver.open(folder.path)
  local screen, red = driver.workbench.screen, 0xFF0000FF
  local list, clock = driver:find "seven", driver:find "clock"
  assert.not_equal(red, screen:pixel(list.x // 1, list.y // 1 + 40))
  assert.not_equal(red, screen:pixel(clock.x // 1 + 100, clock.y // 1))
  assert.equal(red, screen:pixel(120, 80))
  assert.equal(red, screen:pixel(1279, 760))
  local opening, x, y = driver.workbench.viewport.camera.opening, driver:on_screen(40, 60)
  assert.near(opening.x + opening.width / 2, x, 1)
  assert.near(opening.y + opening.height / 2, y, 1)
end)
