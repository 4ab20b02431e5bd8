-- Lines of text from any bytes, with each character in a font that has it, in reading order.
local bidi = require "wits.gfx.bidi"
local font = require "wits.gfx.font"
local unicode = require "wits.app.cli.unicode"

local WIDEST_LINE = 6000 -- pixels, roughly
local CACHED_PIXELS = 4e6
local SPACE, LAST_ASCII = 32, 127
local FIRST_WIDE = 0x2E80 -- the scripts of East Asia start here

---@class wits.TypeStyle
---@field size number in points
---@field color integer
---@field face? "sans"|"bold"|"mono"
---@field prose? boolean whether it is a scene's own text, and not the workbench's

local opened, chosen = {}, { sans = {}, bold = {}, mono = {} }

---@return wits.Font|false
local function find(face, character)
  local file, index = font.find(face, character)
  if not file then return false end
  local key = index .. file
  if opened[key] == nil then opened[key] = font.open(file, index) or false end
  return opened[key]
end

---@return wits.Font|false
local function font_for(face, character)
  local fonts = chosen[face]
  if fonts.usual == nil then fonts.usual = find(face) end
  if fonts[character] == nil then
    local other = fonts.usual and not fonts.usual:has(character) and find(face, character)
    fonts[character] = other and other:has(character) and other or fonts.usual
  end
  return fonts[character]
end

local function printable(line)
  return (unicode.mend(line):gsub("\t", "    "):gsub("\r", ""):gsub("%c", "\u{FFFD}"))
end

---A line goes in the direction of its first letter. Code goes from the left, and so does the
---workbench's "from → to", whose arrow would otherwise point at the wrong name.
---@param style wits.TypeStyle
---@return wits.TextRun[]
local function runs_of(line, style)
  if style.prose then return bidi.runs(line) end
  local with_letters_for_arrows, arrows = line:gsub("→", "x")
  return bidi.runs(with_letters_for_arrows, arrows > 0 or style.face == "mono")
end

---Splits a run wherever the font changes.
---@param characters integer[] the whole line's
---@param run wits.TextRun
---@return { font: wits.Font|false, first: integer, last: integer }[] from the left of the screen
local function split_by_font(characters, run, face)
  local spans, present = {}, nil
  for i = run.first, run.last do
    local character = characters[i]
    -- A letter joins only those, and carries only the accents, that are in its own font.
    local stays = present and character > LAST_ASCII and present:has(character)
    local wanted = stays and present or font_for(face, character)
    if wanted ~= present then
      table.insert(spans, run.right_to_left and 1 or #spans + 1, { font = wanted, first = i })
      present = wanted
    end
    spans[run.right_to_left and 1 or #spans].last = i
  end
  return spans
end

---Gives a piece for each stretch in one font, script and direction, measured in pixels.
---@return table
local function render(line, style, pixels)
  line = printable(line:sub(1, WIDEST_LINE))
  line = line:sub(1, (utf8.offset(line, 2 * WIDEST_LINE // pixels) or 0) - 1)
  local pieces, characters = { width = 0, area = 100 }, { utf8.codepoint(line, 1, -1) }
  local function add(span, run)
    local part = utf8.char(table.unpack(characters, span.first, span.last))
    local image, ascent = span.font:render(part, pixels, run.script, run.right_to_left)
    if not image then return end
    local width, height = image:size()
    span.image, span.x, span.ascent = image, pieces.width, ascent
    span.text, span.right_to_left = part, run.right_to_left
    table.insert(pieces, span)
    pieces.width, pieces.area = pieces.width + width, pieces.area + width * height
  end
  for _, run in ipairs(runs_of(line, style)) do
    for _, span in ipairs(split_by_font(characters, run, style.face or "sans")) do
      if span.font then add(span, run) end
    end
  end
  return pieces
end

-- A cache of two generations: when the newer is full, it replaces the older.
local newer, older, cached = {}, {}, 0

local function pieces_of(line, style, density)
  local face, pixels = style.face or "sans", math.max(1, math.floor(style.size * density + 0.5))
  local key = ("%s %d %s "):format(face, pixels, style.prose) .. line
  local pieces = newer[key]
  if pieces then return pieces end
  pieces = older[key] or render(line, style, pixels)
  if cached > CACHED_PIXELS then
    newer, older, cached = {}, newer, 0
  end
  newer[key], cached = pieces, cached + pieces.area
  return pieces
end

local text = {}

---@param style wits.TypeStyle
---@return number
function text.height(style) return math.ceil(style.size * 1.4) end

---@param screen wits.Image
---@param line string
---@param style wits.TypeStyle
---@return number
function text.width(screen, line, style)
  local density = select(3, screen:size())
  return pieces_of(line, style, density).width / density
end

---@param screen wits.Image
---@param lines string[]
---@param style wits.TypeStyle
---@return number
function text.widest(screen, lines, style)
  local widest = 0
  for _, line in ipairs(lines) do
    widest = math.max(widest, text.width(screen, line, style))
  end
  return widest
end

---How far from the left of a line its caret stands: just past the character before it, on the side
---where the next one in that direction would go.
---@param screen wits.Image
---@param line string
---@param before string the start of the line, up to the caret
---@param style wits.TypeStyle
---@return number
function text.caret(screen, line, before, style)
  local density, count = select(3, screen:size()), assert(utf8.len(printable(before)))
  local neighbour = math.max(count, 1)
  for _, piece in ipairs(pieces_of(line, style, density)) do
    if piece.first <= neighbour and neighbour <= piece.last then
      local passed = piece.text:sub(1, utf8.offset(piece.text, count - piece.first + 2) - 1)
      local along = pieces_of(passed, style, density).width
      return (piece.x + (piece.right_to_left and piece.image:size() - along or along)) / density
    end
  end
  return text.width(screen, before, style)
end

---Draws a line with its top left corner at a point.
---@param screen wits.Image
---@param line string
---@param style wits.TypeStyle
---@param color? integer instead of the style's
---@return number right where it ends
function text.draw(screen, line, x, y, style, color)
  local density = select(3, screen:size())
  local pieces = pieces_of(line, style, density)
  local tint = color or style.color
  local left, baseline = (x * density + 0.5) // 1, ((y + style.size * 1.05) * density + 0.5) // 1
  for _, piece in ipairs(pieces) do
    local width, height = piece.image:size()
    local piece_x, piece_y = (left + piece.x) / density, (baseline - piece.ascent) / density
    screen:image(piece.image, piece_x, piece_y, width / density, height / density, tint)
  end
  return x + pieces.width / density
end

---@param paragraph string
---@return string[]
function text.lines(paragraph)
  local lines = {}
  for line in (paragraph .. "\n"):gmatch("(.-)\n") do
    table.insert(lines, line)
  end
  return lines
end

---The longest start of a line that fits, ending after a word if it can.
local function head_of(screen, line, width, style)
  local head, whole_words = "", nil
  for character in line:gmatch(utf8.charpattern) do
    width = width - text.width(screen, character, style)
    if width < 0 and head ~= "" then return whole_words or head end
    head = head .. character
    if character == " " then whole_words = head end
  end
  return head
end

---A line, cut short with an ellipsis if it is wider than `width`.
---@param screen wits.Image
---@param line string
---@param style wits.TypeStyle
---@return string fitted
---@return number width
function text.fit(screen, line, width, style)
  local whole = #line < 1000 and text.width(screen, line, style)
  if whole and whole <= width + 0.01 then return line, whole end
  local left, kept = width - text.width(screen, "…", style), {}
  for character in printable(line:sub(1, 1000)):gmatch(utf8.charpattern) do
    left = left - text.width(screen, character, style)
    if left < 0 then break end
    table.insert(kept, character)
  end
  local fitted = kept[1] and table.concat(kept) .. "…" or ""
  return fitted, text.width(screen, fitted, style)
end

---Breaks text into at most `most` lines that fit a width.
---@param screen wits.Image
---@param paragraph string
---@param style wits.TypeStyle
---@return string[]
function text.wrap(screen, paragraph, width, style, most)
  local lines = {}
  for _, line in ipairs(text.lines(paragraph:sub(1, 1000 * most))) do
    line = printable(line)
    repeat
      if #lines == most then
        lines[most] = lines[most] .. "…"
        return lines
      end
      local fits = #line < 1000 and text.width(screen, line, style) <= width
      local head = fits and line or head_of(screen, line, width, style)
      table.insert(lines, head)
      line = line:sub(#head + 1)
    until line == ""
  end
  return lines
end

---Adds the rows of one line, each ending after a word if it can.
local function fold_line(lines, line, columns)
  local start, used, word_start, word_used = 1, 0, 1, 0
  for at, character in utf8.codes(#line > columns and line or "") do
    local width = character >= FIRST_WIDE and 2 or 1
    if used + width > columns and character ~= SPACE then
      if word_start <= start or word_used + width > columns then
        word_start, word_used = at, 0
      end
      table.insert(lines, line:sub(start, word_start - 1))
      start, used = word_start, word_used
    end
    used, word_used = used + width, word_used + width
    if character == SPACE then
      word_start, word_used = at + 1, 0
    end
  end
  table.insert(lines, line:sub(start))
end

---Breaks text for a monospaced font into at most `most` lines, without measuring it.
---@param paragraph string
---@param columns integer
---@return string[]|table
function text.fold(paragraph, columns, most)
  local lines = {}
  for _, line in ipairs(text.lines(paragraph)) do
    fold_line(lines, printable(line), columns)
  end
  if #lines > most then lines[most] = "…" end
  return table.move(lines, 1, math.min(#lines, most), 1, {})
end

return text
