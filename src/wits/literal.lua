-- Plain data as Lua source that gives back every number and byte. Whatever a string holds, it
-- stays a string.
local float_text = require "wits.float_text"

local KEYWORDS = " and break do else elseif end false for function goto if in local nil not or "
  .. "repeat return then true until while "

local literal = {}

local function escaped(byte) return ("\\x%02X"):format(byte:byte()) end

---@param bytes string a character, perhaps, and any stray bytes after it
local function mended(bytes)
  local _, stray = utf8.len(bytes)
  if not stray then return bytes end
  return bytes:sub(1, stray - 1) .. bytes:sub(stray):gsub(".", escaped)
end

---Valid UTF-8 stays as it is; other bytes above 127 are escaped.
---@param text string
---@return string
function literal.quoted(text)
  local source = ("%q"):format(text):gsub("\\\n", "\\n")
  if utf8.len(source) then return source end
  return (source:gsub("[\128-\255][\128-\191]*", mended))
end

---@param key any
---@return boolean
function literal.is_name(key)
  local is_word = type(key) == "string" and key:find("^[%a_][%w_]*$") ~= nil
  return is_word and not KEYWORDS:find(" " .. key .. " ", 1, true)
end

---@param key any
---@return string source as in a table's constructor
function literal.key(key) return literal.is_name(key) and key or "[" .. literal.of(key) .. "]" end

---@param value any
---@return string
function literal.of(value)
  if type(value) == "string" then return literal.quoted(value) end
  if math.type(value) == "float" and value - value == 0 then return float_text.float(value) end
  if type(value) ~= "table" then return ("%q"):format(value) end
  local items, fields = {}, {}
  for i, item in ipairs(value) do
    items[i] = literal.of(item)
  end
  for key, item in pairs(value) do
    if not items[key] then table.insert(fields, literal.key(key) .. " = " .. literal.of(item)) end
  end
  table.sort(fields)
  table.move(fields, 1, #fields, #items + 1, items)
  return items[1] and ("{ %s }"):format(table.concat(items, ", ")) or "{}"
end

return literal
