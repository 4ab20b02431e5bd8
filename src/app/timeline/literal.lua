-- Plain data as Lua source. Whatever a string holds, it stays a string.
local numeral = require "wits.app.cli.float_text"
local value_text = require "wits.debug.value_text"

local KEYWORDS = " and break do else elseif end false for function goto if in local nil not or "
  .. "repeat return then true until while "

local literal = {}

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
  if type(value) == "string" then return value_text.quoted(value) end
  if math.type(value) == "float" and value - value == 0 then return numeral.float(value) end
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
