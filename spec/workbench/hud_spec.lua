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
