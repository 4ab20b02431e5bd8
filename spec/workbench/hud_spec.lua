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
  assert.is_true(math.min(offsets(500)) > 30)
end)
