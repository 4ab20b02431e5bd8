-- CSV as in RFC 4180, with cells that no spreadsheet takes for formulas.
local float_text = require "wits.float_text"
local unicode = require "wits.app.cli.unicode"

local csv = {}

---@param number number
local function cell_of_number(number)
  local whole = math.tointeger(number)
  if whole then return tostring(whole) end
  if number - number == 0 then return float_text.exact(number) end
  return number ~= number and "nan" or number > 0 and "inf" or "'-inf"
end

---@param value string|number|boolean
---@return string cell
function csv.cell(value)
  if type(value) == "number" then return cell_of_number(value) end
  local text = unicode.mend(tostring(value)):gsub("\0", "\u{FFFD}")
  return (text:find "^%s*[=+@-]" or text:find "^[\t\r]") and "'" .. text or text
end

---A cell for people to read, without its guard against formulas.
---@param cell string
---@return string
function csv.text(cell) return cell:match "^'(%s*[=+@-].*)" or cell end

---@param cell string?
---@return number? number none for text such as "007" or "0x10"
function csv.number(cell)
  local is_numeral = cell and cell:find "^%-?%d[%d.eE+-]*$" and not cell:find "^%-?0%d"
  return is_numeral and tonumber(cell) or nil
end

---The cell that a spreadsheet may have saved as this one, with TRUE for true or 1.0 for 1.
---@param cell string
---@return string
function csv.respell(cell)
  local word = cell:lower()
  local number = csv.number(word)
  return number and cell_of_number(number) or (word == "true" or word == "false") and word or cell
end

---Semicolons and tabs are quoted too, as some spreadsheets split at them.
---@param cells string[]
---@return string
function csv.line(cells)
  local fields = {}
  for position, cell in ipairs(cells) do
    fields[position] = cell:find '[",;\t\r\n]' and '"' .. cell:gsub('"', '""') .. '"' or cell
  end
  return table.concat(fields, ",") .. "\n"
end

---@return string? cell none if its closing quote is missing
---@return integer after
local function read_cell(text, start)
  if text:sub(start, start) ~= '"' then return text:match("^([^,\r\n]*)()", start) end
  local after = start
  repeat
    after = text:match('^"[^"]*"()', after)
    if not after then return nil, start end
  until text:sub(after, after) ~= '"'
  return text:sub(start + 1, after - 2):gsub('""', '"'), after
end

---Iterates over the records, and their line numbers. A last one that was cut short is left out.
---@param text string
---@return fun(): string[]?, integer?
function csv.records(text)
  local position, line = text:match "^\u{FEFF}()" or 1, 1
  return function()
    local cells, start, first_line = {}, position, line
    repeat
      local cell, after = read_cell(text, position)
      if not cell then return nil end
      cells[#cells + 1], position = cell, after + 1
    until text:sub(after, after) ~= ","
    position = text:match("^[^\r\n]*\r\n()", position - 1)
      or text:match("^[^\r\n]*[\r\n]()", position - 1)
    if not position then return nil end
    line = line + select(2, text:sub(start, position - 1):gsub("\n", ""))
    return cells, first_line
  end
end

return csv
