-- Text for people. All of it goes through `terminal.write`, so that no name or message from a scene
-- can command the terminal.
local process = require "wits.os.process"
local unicode = require "wits.app.cli.unicode"

local CODES = { bold = 1, red = 31, green = 32, yellow = 33 }

-- The blocks of East Asian scripts and of emoji, whose characters take two columns.
local WIDE = {
  { 0x1100, 0x115F },
  { 0x2E80, 0xA4CF },
  { 0xAC00, 0xD7A3 },
  { 0xF900, 0xFAFF },
  { 0xFF00, 0xFF60 },
  { 0x1F300, 0x1FAFF },
  { 0x20000, 0x3FFFD },
}

local terminal = {}

---@param file file*
---@return boolean
function terminal.is_live(file) return process.is_terminal(file) and os.getenv "TERM" ~= "dumb" end

---@param file file*
---@return boolean
function terminal.has_color(file)
  return terminal.is_live(file) and (os.getenv "NO_COLOR" or "") == ""
end

---Text with colour codes of wits's own, which `terminal.write` lets through.
---@alias wits.Painted { painted: string }

---@param file file* where the text will go
---@param style "bold"|"red"|"green"|"yellow"
---@param text string
---@return wits.Painted|string
function terminal.paint(file, style, text)
  if not terminal.has_color(file) then return text end
  return { painted = ("\27[%dm%s\27[0m"):format(CODES[style], unicode.printable(text)) }
end

---Writes text with its control characters spelt out.
---@param file file*
---@param ... string|wits.Painted
---@return file*?, string? reason
function terminal.write(file, ...)
  local pieces = {}
  for position, piece in ipairs { ... } do
    pieces[position] = type(piece) == "string" and unicode.printable(piece) or piece.painted
  end
  return file:write(table.concat(pieces))
end

---An author's text, fit for one line.
---@param text string
---@return string
function terminal.plain(text) return unicode.printable((text:gsub("[\t\r\n]", " "))) end

---"1 run", "2 runs"
---@param count integer
---@param noun string
---@return string
function terminal.count(count, noun)
  return ("%d %s%s"):format(count, noun, count == 1 and "" or "s")
end

local function width_of(text)
  local width = utf8.len(text)
  for _, code in utf8.codes(text) do
    for _, block in ipairs(WIDE) do
      if code >= block[1] and code <= block[2] then width = width + 1 end
    end
  end
  return width
end

---Writes rows in columns, leaving out a column that has nothing under its heading.
---@param file file*
---@param sides string for each column, "<" to align it left or ">" right
---@param rows string[][] the headings first
function terminal.table(file, sides, rows)
  local widths, used = {}, {}
  for number, row in ipairs(rows) do
    for column, cell in ipairs(row) do
      widths[column] = math.max(widths[column] or 0, width_of(terminal.plain(cell)))
      used[column] = used[column] or number > 1 and cell ~= ""
    end
  end
  for number, row in ipairs(rows) do
    local cells = {}
    for column, cell in ipairs(row) do
      local text = terminal.plain(cell)
      local padding = (" "):rep(widths[column] - width_of(text))
      text = sides:sub(column, column) == ">" and padding .. text or text .. padding
      cells[#cells + 1] = used[column] and text or nil
    end
    local line = table.concat(cells, "  "):match "^.*%S" or ""
    terminal.write(file, number == 1 and terminal.paint(file, "bold", line) or line, "\n")
  end
end

return terminal
