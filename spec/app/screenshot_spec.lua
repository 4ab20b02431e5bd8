local Driver = require "spec.support.driver"
local image = require "wits.gfx.image"
local new_folder = require "spec.support.folder"
local process = require "spec.support.process"

local folder

before_each(function() folder = new_folder() end)
after_each(function() folder:remove() end)

local function shoot(source)
  folder:write("main.lua", source)
  return process.wits(
    { "run", ".", "--headless", "--ticks=1", "--screenshot=shot.png" },
    folder.path
  )
end

describe("a screenshot with no display", function()
  --- Gives the colour at each point of a world of 20 by 10 metres.
  local function color_probe(source)
    local ran = shoot(source)
    assert.same({ 0, "" }, { ran.status, ran.err })
    local shot = assert(image.load(folder:file("shot.png")))
    assert.same({ 1280, 800, 1 }, { shot:size() })
    return function(x, y) return shot:pixel(640 + (x - 10) * 62, 400 + (y - 5) * 62) end
  end

  it("shows agents and the scene's drawing", function()
    local color_at = color_probe [[return {
      world = { bounds = { 0, 0, 20, 10 } },
      setup = function(world)
        world:spawn { x = 3, y = 3, radius = 1, color = "#ff0000" }
        world:spawn { x = 7.5, y = 3, radius = 1, color = "#ff0000", visible = false }
      end,
      draw = function(_, g)
        g:rect(12, 2, -2, 2, { color = "#00ff00", fill = true })
        g:circle(15, 7, 1, { color = "#0000ff", fill = "#ffff00", width = 8 })
      end,
    }]]
    assert.same(
      { 0xFF0000FF, 0x00FF00FF, 0xFFFF00FF, 0x0000FFFF },
      { color_at(3, 3.8), color_at(11, 3), color_at(15, 7), color_at(16, 7) }
    )
    assert.equal(color_at(0.5, 0.5), color_at(7.5, 3.8))
  end)

  it("follows the scene's camera", function()
    local color_at = color_probe [[return {
      world = { bounds = { 0, 0, 20, 10 } },
      draw = function(_, g)
        g:circle(7, 3, 0.1, { fill = "#ff0000" })
        g:camera(6, 3, 2)
      end,
    }]]
    assert.equal(0xFF0000FF, color_at(12, 5))
  end)

  it("stops that camera near the edge of the floor, with its target in view", function()
    local color_at = color_probe [[return {
      world = { bounds = { 0, 0, 20, 10 } },
      draw = function(_, g)
        g:circle(20, 0, 0.2, { fill = "#ff0000" })
        g:camera(20, 0, 2)
      end,
    }]]
    assert.equal(0xFF0000FF, color_at(17.85, 0.1))
  end)

  it("leaves out a label that the scene's text repeats", function()
    local function label_shown(caption)
      local color_at = color_probe(([[return {
        world = { bounds = { 0, 0, 20, 10 } },
        setup = function(world) world:spawn { name = "lookout", x = 10.5, y = 4.8 } end,
        draw = function(_, g) g:text(10.5, 4, %q) end,
      }]]):format(caption))
      return color_at(10.5, 5.41) ~= color_at(0.5, 0.5)
    end
    assert.same({ true, false }, { label_shown("3 lives"), label_shown("the lookout") })
  end)

  it("can look beyond the edge of the world", function()
    local color_at = color_probe "return { draw = function(_, g) g:camera(1e9, -1e9, 1000) end }"
    assert.equal(0xFF, color_at(10, 5) & 0xFF)
  end)

  it("shows tiles if their picture exists, plain walls if not, and set_wall in both", function()
    local theme = require "wits.app.workbench.theme"
    folder:write(
      "level.tmx",
      ([[<map orientation="orthogonal" width="20" height="10" tilewidth="8" tileheight="8">
      <tileset firstgid="1" tilewidth="8" tileheight="8" columns="1">
        <image source="tile.png"/>
      </tileset>
      <layer name="walls" width="20" height="10"><data encoding="csv">1,1%s</data></layer>
    </map>]]):format((",0"):rep(198))
    )
    local source = [[return {
      world = { map = "level.tmx" },
      update = function(world) world:set_wall(1.5, 0.5, false); world:set_wall(5.5, 5.5, true) end,
    }]]
    local function cells()
      local color_at = color_probe(source)
      return { color_at(0.5, 0.5), color_at(1.5, 0.5), color_at(5.5, 5.5) }
    end
    assert.same({ theme.wall, theme.floor, theme.wall }, cells())
    local tile = image.new(8, 8)
    tile:box(0, 0, 8, 8, 0xC08040FF)
    assert(tile:save(folder:file("tile.png")))
    assert.same({ 0xC08040FF, theme.floor, theme.wall }, cells())
  end)
end)

describe("a mistake in draw", function()
  local SCENE = "return { draw = function(world, g)\n%s\nend }"

  it("fails a screenshot", function()
    local ran = shoot(SCENE:format "g:circle(1, 2)")
    assert.equal(1, ran.status)
    assert.matches("^wits: main.lua:2: g:circle", ran.err)
  end)

  for call, cause in pairs {
    ["g:circle(1, 2)"] = "the radius must be a finite number, not nil",
    ["g:circle(1, 2, -1)"] = "the radius must be from 0",
    ["g:line(0, 0, 0 / 0, 1)"] = "x1 must be a finite number, not NaN",
    ["g.rect(0, 0, 1, 1)"] = "with a colon",
    ["g:rect(0, 0, 1, 1, 'red')"] = "the style must be a table",
    ["g:rect(0, 0, 1, 1, { colour = 'red' })"] = "did you mean 'color'?",
    ["g:text(0, 0, 'a', { color = 'rde' })"] = "rde",
    ["g:text(0, 0)"] = "the text must be a string",
    ["g:polygon { 1, 2, 3, 4 }"] = "each corner must be a point",
    ["g:hud('a', { at = 'centre' })"] = "did you mean 'center'?",
    ["g:camera(nil)"] = "the target must be a point or an agent",
    ["g:camera({ 0, 0 }, 0)"] = "the zoom must be from",
    ["for _ = 1, 1e9 do g:circle(0, 0, 1) end"] = "over the limit of 100000 shapes",
    ["world:spawn {}"] = "cannot change the world",
  } do
    it("is named at its line: " .. call, function()
      local driver <close> = Driver.open(folder:write("main.lua", SCENE:format(call)))
      driver:frame()
      local message = driver.workbench.fault.message:match("[^\n]*")
      assert.matches("^main.lua:2: ", message)
      assert.matches(cause, message, 1, true)
    end)
  end
end)
