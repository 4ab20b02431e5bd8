local image = require "wits.gfx.image"
local new_folder = require "spec.support.folder"
local process = require "spec.support.process"
local theme = require "wits.app.workbench.theme"

local GREEN = 0x00FF00FF

-- Four tiles by two, each five metres wide. The top row is tiles of mud, and an object paints the
-- first cell below it.
local MAP = [[
<map orientation="orthogonal" width="4" height="2" tilewidth="8" tileheight="8">
 <tileset firstgid="1" name="ground" tilewidth="8" tileheight="8" tilecount="1" columns="1">
  <image source="mud.png" width="8" height="8"/>
  <tile id="0"><properties><property name="terrain" value="mud"/></properties></tile>
 </tileset>
 <layer name="ground" width="4" height="2"><data encoding="csv">1,1,1,1,0,0,0,0</data></layer>
 <objectgroup name="patches">
  <object id="1" x="0" y="8" width="8" height="8">
   <properties><property name="terrain" value="mud"/></properties>
  </object>
 </objectgroup>
</map>]]

local SCENE = [[return {
  world = { map = "yard.tmx", cell = 5,
    terrain = { mud = { cost = 2 }, water = { cost = false } } },
  update = function(world)
    world:set_terrain(7, 2, "water")
    world:set_terrain(12, 2, nil)
    world:link({ x = 6.5, y = 6.5 }, { x = 18.5, y = 6.5 })
    world:link({ x = 6.5, y = 8.5 }, { x = 18.5, y = 8.5 }, { one_way = true })
  end,
}]]

describe("the picture of a level", function()
  local folder
  before_each(function() folder = new_folder { ["main.lua"] = SCENE, ["yard.tmx"] = MAP } end)
  after_each(function() folder:remove() end)

  local function color_probe()
    local words = { "run", ".", "--headless", "--ticks=1", "--screenshot=shot.png" }
    local ran = process.wits(words, folder.path)
    assert.same({ 0, "" }, { ran.status, ran.err })
    local shot = assert(image.load(folder:file "shot.png"))
    return function(x, y) return shot:pixel(640 + (x - 10) * 62, 400 + (y - 5) * 62) end
  end

  local function is_blue(color) return color >> 8 & 255 > 2 * (color >> 24) end
  local function is_brown(color) return color >> 24 > 2 * (color >> 8 & 255) end

  it("tints only the terrain that no tile shows, and follows set_terrain", function()
    local tile = image.new(8, 8)
    tile:box(0, 0, 8, 8, GREEN)
    assert(tile:save(folder:file "mud.png"))
    local color_at = color_probe()
    assert.same({ GREEN, theme.floor }, { color_at(2.5, 2.5), color_at(12.5, 2.5) })
    assert.is_true(is_blue(color_at(7.5, 2.5)) and is_brown(color_at(2.5, 7.5)))
  end)

  it("tints all terrain when pictures are missing, and draws links", function()
    local color_at = color_probe()
    assert.is_true(is_brown(color_at(2.5, 2.5)))
    assert.are_not.equal(color_at(12.5, 7.5), color_at(12.5, 6.5))
    assert.equal(theme.link, color_at(18.37, 8.5))
    assert.are_not.equal(theme.link, color_at(18.37, 6.5))
  end)
end)
