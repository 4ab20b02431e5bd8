local bidi = require "wits.gfx.bidi"
local image = require "wits.gfx.image"
local text = require "wits.app.workbench.text"

local PLAIN = { size = 20, color = 0xFFFFFFFF }
local PROSE = { size = 20, color = 0xFFFFFFFF, prose = true }
local CODE = { size = 20, color = 0xFFFFFFFF, face = "mono" }

--- The pixels of lines that are drawn one after another, from the left.
local function drawn(style, ...)
  local screen, x, pixels = image.new(200, 30), 0, {}
  for _, line in ipairs { ... } do
    x = text.draw(screen, line, x, 0, style)
  end
  for i = 0, 200 * 30 - 1 do
    pixels[i + 1] = string.char(screen:pixel(i % 200, i // 200) >> 8 & 0xFF)
  end
  return table.concat(pixels)
end

describe("text from right to left", function()
  local screen = image.new(1, 1)

  it("has its first word on the right, and digits and Latin letters in their own order", function()
    assert.is_true(drawn(PROSE, "שלב 12") == drawn(PROSE, "12", "שלב "))
    assert.is_true(drawn(PROSE, "hp مرحبا") == drawn(PROSE, "hp ", "مرحبا"))
  end)

  it("has its first letter on the right", function()
    local function is_tall_on_the_left(word)
      local width, top = text.width(screen, word, PROSE), drawn(PROSE, word):find("[\128-\255]")
      return top % 200 < width / 2
    end
    assert.is_false(is_tall_on_the_left("לםםם"))
    assert.is_true(is_tall_on_the_left("םםםל"))
  end)

  it("joins Arabic letters", function()
    local initial_medial_final = "\u{FEB3}\u{FEE0}\u{FEE2}"
    assert.is_true(drawn(PROSE, "سلم") == drawn(PROSE, initial_medial_final))
  end)

  it("keeps the workbench's arrows pointing from the old state to the new", function()
    local function after(start) return text.caret(screen, "נח → רץ", start, PLAIN) end
    assert.is_true(after("נ") < after("נח →") and after("נח →") < after("נח → ר"))
  end)

  it("has the caret beside the character before it", function()
    local line, column = 'x="אבג"', text.width(screen, "mmmm", CODE) / 4
    for before, columns in pairs {
      [""] = 0,
      ['x="'] = 3,
      ['x="א'] = 5,
      ['x="אבג'] = 3,
      [line] = 7,
    } do
      assert.near(columns * column, text.caret(screen, line, before, CODE), column / 2)
    end
  end)

  it("loses no character, whatever it is mixed with", function()
    local kinds = {
      utf8.codepoint(
        "aZ1 (),אבسل١警\u{5B8}\u{200D}\u{202E}\u{202C}\u{2067}\u{2069}\u{2029}",
        1,
        -1
      ),
    }
    math.randomseed(7)
    for _ = 1, 300 do
      local characters, seen = {}, 0
      for i = 1, math.random(0, 200) do
        characters[i] = kinds[math.random(#kinds)]
      end
      for _, run in ipairs(bidi.runs(utf8.char(table.unpack(characters)))) do
        seen = seen + run.last - run.first + 1
      end
      assert.equal(#characters, seen)
    end
  end)
end)
