local folder = require "spec.support.folder"
local image = require "wits.gfx.image"
local markers = require "wits.app.workbench.markers"
local text = require "wits.app.workbench.text"

local BLACK, WHITE, RED, BLUE = 0x000000FF, 0xFFFFFFFF, 0xFF0000FF, 0x0000FFFF

local function blank(density)
  local screen = image.new(60 * (density or 1), 40 * (density or 1), density)
  screen:box(0, 0, 60, 40, BLACK)
  return screen
end

--- The area, in square points, that white has covered.
local function ink_on(screen)
  local width, height, density = screen:size()
  local total = 0
  for y = 0, height - 0.1, 1 / density do
    for x = 0, width - 0.1, 1 / density do
      total = total + (screen:pixel(x, y) >> 24) / 255
    end
  end
  return total / density ^ 2
end

describe("shapes", function()
  local areas = {
    { "box", { 3.3, 4.6, 20.2, 10.1, WHITE }, 20.2 * 10.1 },
    { "box", { 5, 5, 30, 20, WHITE, 6 }, 600 - (4 - math.pi) * 36 },
    { "circle", { 30.3, 20.7, 12, WHITE }, math.pi * 144 },
    { "circle", { 30, 20, 15, WHITE, 2 }, math.pi * 60 },
    { "circle", { 0, 0, 20, WHITE }, math.pi * 100 },
    { "line", { 10, 5, 50, 35, WHITE, 3 }, 150 + math.pi * 2.25 },
    { "line", { -1e9, 7.5, 1e9, 7.5, WHITE, 1 }, 60 },
    { "polygon", { { 5, 5, 45, 5, 25, 15, 45, 35, 5, 35 }, WHITE }, 900 },
    { "polygon", { { -1e6, -1e6, 1e6, 1e6, -1e6, 1e6 }, WHITE }, 800 },
  }
  for i, case in ipairs(areas) do
    local method, arguments, area = table.unpack(case)
    it(("cover their true area at any density: %s, case %d"):format(method, i), function()
      for density = 1, 2 do
        local screen = blank(density)
        screen[method](screen, table.unpack(arguments))
        assert.near(area, ink_on(screen), area * 0.015)
      end
    end)
  end

  it("stay inside the clip box whatever numbers they are given", function()
    local screen, wild = blank(), { 0 / 0, math.huge, -math.huge, 1e300, -1e300, 0, -3, 25, 0.001 }
    local function any() return wild[math.random(#wild)] end
    local tile = blank()
    tile:box(0, 0, 60, 40, WHITE)
    math.randomseed(1)
    screen:clip(10, 10, 20, 10)
    for _ = 1, 1500 do
      screen:box(any(), any(), any(), any(), WHITE, any())
      screen:circle(any(), any(), any(), WHITE, any())
      screen:line(any(), any(), any(), any(), WHITE, any())
      screen:polygon({ any(), any(), any(), any(), any(), any() }, WHITE)
      markers.draw(
        screen,
        ("fffffI4"):pack(0 / 0, 1, 2, 3, 0, WHITE) .. ("fffffI4"):pack(1, 1, 9, 1 / 0, 0, WHITE),
        any(),
        any(),
        any(),
        1
      )
      screen:image(tile, any(), any(), any(), any(), WHITE, any(), any(), any(), any(), any())
      screen:cells("\0\1\1\0", 2, any(), any(), any(), any(), { WHITE })
    end
    screen:box(0, 0, 60, 40, BLACK)
    assert.equal(0, ink_on(screen))
  end)
end)

describe("images", function()
  it("are flipped first, and then turned clockwise", function()
    local tile = image.new(2, 2)
    tile:box(0, 0, 2, 2, BLUE)
    tile:box(1, 0, 1, 1, RED)
    local corners = { { 25, 15 }, { 25, 25 }, { 15, 25 }, { 15, 15 } }
    local flips = { { false, false }, { false, true }, { true, true }, { true, false } }
    for quarters = -4, 4 do
      for start, flip in ipairs(flips) do
        for _, tilt in ipairs { 0, 0.1 } do
          local screen, angle = blank(), quarters * math.pi / 2 + tilt
          screen:image(tile, 10, 10, 20, 20, WHITE, 0, 0, 2, 2, angle, table.unpack(flip))
          assert.equal(RED, screen:pixel(table.unpack(corners[(start - 1 + quarters) % 4 + 1])))
        end
      end
    end
  end)

  it("come back from a PNG file as they were, less any colour that stands for clear", function()
    local place <close> = folder()
    local path, screen = place:file "shot.png", blank()
    screen:box(10, 10, 5, 5, RED)
    assert(screen:save(path))
    assert.equal(RED, assert(image.load(path)):pixel(12, 12))
    assert.equal(0, assert(image.load(path, RED)):pixel(12, 12) & 0xFF)
  end)

  it("are refused before unpacking when a PNG file states too great a size", function()
    local header = "\x89PNG\r\n\x1a\n" .. string.pack(">I4c4I4I4", 13, "IHDR", 20000, 20000)
    local place <close> = folder { ["vast.png"] = header }
    local why = "the picture has more than the limit of 67108864 pixels"
    assert.same({ nil, why }, { image.load(place:file "vast.png") })
  end)
end)

describe("the backdrop", function()
  it("is the same after scrolling as when painted afresh", function()
    local Backdrop = require "wits.app.workbench.backdrop"
    local function backdrop()
      local result = Backdrop.new()
      result:set_level {
        grid = { left = 0, top = 0, width = 3, height = 2, cell = 1, walls = "\1\0\1\0\1\0" },
        terrains = {},
        links = "",
      }
      return result
    end
    local scrolling, view = backdrop(), { x = 5, y = 3, scale = 14.3 }
    view.width, view.height = blank(2):size()
    math.randomseed(2)
    for _ = 1, 20 do
      view.x, view.y = view.x + math.random() * 10 - 5, view.y + math.random() * 8 - 4
      local scrolled, fresh = blank(2), blank(2)
      scrolling:draw(scrolled, view, { 0, 0, 3, 2 }, true)
      backdrop():draw(fresh, view, { 0, 0, 3, 2 }, true)
      assert.near(ink_on(fresh), ink_on(scrolled), 0.01)
    end
  end)
end)

describe("text", function()
  local style = { size = 20, color = WHITE }

  local function ink_of(line)
    local screen = blank()
    text.draw(screen, line, 2, 2, style)
    return ink_on(screen)
  end

  it("finds a font for Chinese", function() assert.is_true(ink_of("警") > 2 * ink_of("一")) end)

  it("shows bytes that are not UTF-8 as U+FFFD", function()
    assert.is_true(ink_of("\u{FFFD}") > 0)
    assert.equal(ink_of("a\u{FFFD}"), ink_of("a\xFF"))
    assert.equal(ink_of("\u{FFFD}b"), ink_of("\0b"))
  end)

  it("wraps between words, and cuts what is too long", function()
    local screen = blank()
    local width = text.width(screen, "one two th", style)
    assert.same({ "one two ", "three" }, text.wrap(screen, "one two three", width, style, 5))
    local lines = text.wrap(screen, ("警"):rep(1e5), 100, style, 3)
    assert.equal(3, #lines)
    assert.matches("…$", lines[3])
  end)
end)
