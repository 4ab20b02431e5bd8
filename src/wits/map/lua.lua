-- Tiled's Lua export, read as data: `return` and one table of literals. Nothing in it is run.
local limits = require "wits.map.limits"
local refusal = require "wits.map.refusal"

---@class wits.map.LuaReader
---@field text string
---@field document wits.map.Document
---@field at integer
---@field line integer
---@field line_end integer?
local Reader = {}
Reader.__index = Reader

function Reader:current_line()
  while self.line_end and self.line_end < self.at do
    self.line, self.line_end = self.line + 1, self.text:find("\n", self.line_end + 1, true)
  end
  return self.line
end

function Reader:refuse(why)
  if self.at > #self.text then why = "it ends too soon" end
  refusal.raise(self.document.path, self:current_line(), "not a Lua export from Tiled: %s", why)
end

---Moves past an anchored pattern with one capture, and gives the capture.
function Reader:match(pattern)
  local _, last, capture = self.text:find(pattern, self.at)
  if last then self.at = last + 1 end
  return capture
end

function Reader:long_string()
  local level = self:match("^%[(=*)%[\r?\n?")
  if not level then return nil end
  local first, last = self.text:find("]" .. level .. "]", self.at, true)
  if not first then self:refuse("a long string or comment is never closed") end
  local content = self.text:sub(self.at, first - 1)
  self.at = last + 1
  return (content:gsub("\r\n", "\n"))
end

function Reader:skip_blanks()
  while self:match("^(%s*)") and self:match("^(%-%-)") do
    local _ = self:long_string() or self:match("^([^\r\n]*)")
  end
end

function Reader:take(pattern)
  local capture = self:match(pattern)
  if capture then self:skip_blanks() end
  return capture
end

function Reader:quoted_string()
  local first = self.at
  local quote = self:match("^([\"'])")
  if not quote then return nil end
  local escaped = false
  while self:match("^[^\\" .. quote .. "]*(.?)") == "\\" do
    escaped, self.at = true, self.at + 1
  end
  local literal = self.text:sub(first, self.at - 1)
  if not escaped and self.at <= #self.text then return literal:sub(2, -2) end
  -- This is one string literal and no more, so Lua itself can undo its escapes.
  local constant = load("return " .. literal, "=string", "t", {})
  if constant then return constant() end
  self.at = first
  self:refuse("a string is cut short or has a wrong escape")
end

local WORDS = { ["true"] = true, ["false"] = false }

function Reader:scalar()
  local value = self:quoted_string() or self:long_string()
  if value == nil then
    local word = self:match("^([%w_.+-]*)")
    value = tonumber(word) or WORDS[word]
    if value == nil then self:refuse("expected a table, string, number or boolean") end
  end
  self:skip_blanks()
  return value
end

function Reader:field(fields, depth)
  local name = self:take("^([%a_][%w_]*)%s*=")
  if name then
    -- A layer's numbers stay CSV text, which is far quicker and smaller than a table of them.
    fields[name] = name == "data" and self:take("^{(%s*%d[%d,%s]*)}") or self:value(depth)
  elseif not self.text:find("^%[=*%[", self.at) and self:take("^(%[)") then
    local key = self:scalar() --[[@as string]]
    if not self:take("^(%])%s*=") then self:refuse("expected '] ='") end
    if key == "id" then self.document.has_id_member[fields] = true end
    fields[key] = self:value(depth)
  else
    fields[#fields + 1] = self:value(depth)
  end
end

function Reader:value(depth)
  local line = self:current_line()
  if not self:take("^({)") then return self:scalar() end
  if depth >= limits.nesting then self:refuse("the nesting is too deep") end
  local fields = {}
  self.document.lines[fields] = line
  while not self:take("^(})") do
    self:field(fields, depth + 1)
    if not self:take("^([,;])") and not self.text:find("^}", self.at) then
      self:refuse("expected ',' or '}'")
    end
  end
  return fields
end

---@param text string
---@param document wits.map.Document
---@return table
return function(text, document)
  local reader = setmetatable({ text = text, document = document, at = 1, line = 1 }, Reader)
  reader.line_end = text:find("\n", 1, true)
  reader:skip_blanks()
  if not (reader:take("^(return)") and text:find("^{", reader.at)) then
    reader:refuse("expected 'return {'")
  end
  local fields = reader:value(0)
  reader:take("^(;)")
  if reader.at <= #text then reader:refuse("something follows the table") end
  return fields --[[@as table]]
end
