-- Reads the bytes of a `host` record: operations, each a letter and its values.

---A list that may hold nils, as from table.pack.
---@alias wits.Values { n: integer, [integer]: any }

---@class wits.OperationReader
---@field bytes string
---@field position integer
---@field private resolve fun(letter: string, number: integer?): any gives an agent, object or world
local Reader = {}
Reader.__index = Reader

local pointer_to = require("wits.journal").pointer_to

local FORMATS = { i = "<i8", d = "<d", s = "<s4", p = "<i8", a = "<I4", o = "<I4" }
local POSE = { "x", "y", "vx", "vy", "heading" }
local IN_ORDER = 0x80
local END = {}

---@param bytes string
---@param position integer
---@param resolve fun(letter: string, number: integer?): any
---@return wits.OperationReader
function Reader.new(bytes, position, resolve)
  return setmetatable({ bytes = bytes, position = position, resolve = resolve }, Reader)
end

---@param format string for one value, as string.unpack has it
---@return any
function Reader:unpack(format)
  local value
  value, self.position = format:unpack(self.bytes, self.position)
  return value
end

---@return string? letter none at the end
function Reader:next_operation()
  if self.position <= #self.bytes then return self:unpack "c1" end
end

---@private
---@return table
function Reader:table()
  local result, items = {}, self:values()
  for i = 1, items.n, 2 do
    if items[i] ~= nil then result[items[i]] = items[i + 1] end
  end
  return result
end

---@private
---@return any
function Reader:value()
  local letter = self:unpack "c1"
  local value = FORMATS[letter] and self:unpack(FORMATS[letter])
  if letter == "a" or letter == "o" or letter == "w" then return self.resolve(letter, value) end
  if letter == "p" then return pointer_to(value) end
  if value then return value end
  if letter == "{" then return self:table() end
  if letter == "." then return END end
  if letter == "t" or letter == "f" then return letter == "t" end
  assert(letter == "n", "a value of an unknown kind")
end

---@return wits.Values values up to the next full stop
function Reader:values()
  local values, count, value = {}, 0, self:value()
  while not rawequal(value, END) do
    count = count + 1
    values[count], value = value, self:value()
  end
  values.n = count
  return values
end

---Reads a run of moves.
---@param visit? fun(id: integer, pose: table, is_placed: boolean) gets one table again and again
function Reader:moves(visit)
  local settings, id, count = self:unpack "B", self:unpack "<I4", self:unpack "<I4"
  local is_in_order = settings & IN_ORDER ~= 0
  settings = settings & ~IN_ORDER
  local keys, pose = settings == 0 and { "x", "y" } or {}, {}
  for i, key in ipairs(POSE) do
    if settings >> i - 1 & 1 == 1 then table.insert(keys, key) end
  end
  local format, first = (is_in_order and "<" or "<i2") .. ("f"):rep(#keys), self.position
  self.position = first + count * format:packsize()
  assert(self.position <= #self.bytes + 1, "a run of moves breaks off")
  if not visit then return end
  local function move(difference, ...)
    for i, key in ipairs(keys) do
      pose[key] = select(i, ...)
    end
    id = id + difference
    visit(id, pose, settings == 0)
  end
  for position = first, self.position - 1, format:packsize() do
    if is_in_order then
      move(1, format:unpack(self.bytes, position))
    else
      move(format:unpack(self.bytes, position))
    end
  end
end

---Passes over the rest of an answer, and any answers inside it.
function Reader:skip_answer()
  local open, resolve = 1, self.resolve
  self.resolve = function() end
  while open > 0 do
    local letter = self:unpack "c1"
    if letter == "M" then
      self:moves()
    else
      self:values()
    end
    open = open + (letter == "Q" and 1 or letter == "R" and -1 or 0)
  end
  self.resolve = resolve
end

return Reader
