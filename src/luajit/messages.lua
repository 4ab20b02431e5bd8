-- Turns LuaJIT's values into the items of a wits_message, and back.
local ffi = require "ffi"

local NIL, FALSE, TRUE, INTEGER, NUMBER, STRING, TABLE, SAME_TABLE = 0, 1, 2, 3, 4, 5, 6, 7
local OBJECT, HOST_FUNCTION, HOST_OBJECT = 11, 12, 13
local KINDS = { [8] = "world", [9] = "agent", [10] = "function", [OBJECT] = "object" }

local DEEPEST_TABLE = 200
local LARGEST_EXACT = 2 ^ 53

local Items, Int64, Uint64 = ffi.typeof "wits_item[?]", ffi.typeof "int64_t", ffi.typeof "uint64_t"

---@class wits.jit.Values
---@field n integer

---A table that a script passed to a function of the game's.
---@class wits.jit.Copy
---@field original any its proxy
---@field fields table as they were when it was copied

local messages = {}

---Has a plain table sent as itself, where it would be copied.
local BY_HANDLE = {}

---@param value any
---@return any value that a message does not copy
function messages.by_handle(value)
  return type(value) == "table" and setmetatable({ value }, BY_HANDLE) or value
end

-- Writing -----------------------------------------------------------------------------------------

-- One buffer serves every message, since the library has read each before the next is written.
local capacity, count = 64, 0
local items = Items(capacity)

local function new_item(item_type)
  if count == capacity then
    local larger = Items(2 * capacity)
    ffi.copy(larger, items, ffi.sizeof(items))
    items, capacity = larger, 2 * capacity
  end
  local item = items[count]
  item.type, count = item_type, count + 1
  return item
end

local function precedes(a, b)
  local kind, other = type(a), type(b)
  if kind ~= other then return kind < other end
  return (kind == "number" or kind == "string") and a < b
end

---The order of `pairs` differs from one process to the next, and a run must not.
---@param source table
---@return any[] keys
function messages.sorted_keys(source)
  local keys, is_sorted = {}, true
  for key in pairs(source) do
    is_sorted = is_sorted and (#keys == 0 or precedes(keys[#keys], key))
    keys[#keys + 1] = key
  end
  if not is_sorted then table.sort(keys, precedes) end
  return keys
end
require("jit").off(messages.sorted_keys) -- for the same reason as Handles.sweep

---LuaJIT has no integers, so a whole number counts as one: that is what `3` is in a script.
local function write_number(number)
  local is_whole = number % 1 == 0 and math.abs(number) <= LARGEST_EXACT
  if is_whole and 1 / number ~= -math.huge then
    new_item(INTEGER).integer = number
  else
    new_item(NUMBER).number = number
  end
end

---@param handles wits.jit.Handles
local function write_handle(handles, value)
  local handle = handles:of_proxy(value)
  local host_type = type(value) == "function" and HOST_FUNCTION or HOST_OBJECT
  local item_type = handle and OBJECT or host_type
  handle = handle or handles:of_host_value(value)
  new_item(item_type).handle = handle
end

local write_value

---@param places table<table, integer> where the message has each table that it has copied
local function write_table(handles, source, places, depth)
  if places[source] then
    new_item(SAME_TABLE).size = places[source]
    return
  elseif depth > DEEPEST_TABLE then
    error(("cannot copy tables that are nested more than %d deep"):format(DEEPEST_TABLE), 0)
  end
  local keys = messages.sorted_keys(source)
  places[source] = count
  new_item(TABLE).size = #keys
  for _, key in ipairs(keys) do
    write_value(handles, key, places, depth + 1)
    write_value(handles, source[key], places, depth + 1)
  end
end

---@param handles wits.jit.Handles
---@param places table<table, integer>? nil if tables are not to be copied
function write_value(handles, value, places, depth)
  local kind = type(value)
  if kind == "number" then
    write_number(value)
  elseif kind == "string" then
    local item = new_item(STRING)
    item.text, item.size = value, #value
  elseif kind == "nil" or kind == "boolean" then
    new_item(value and TRUE or kind == "nil" and NIL or FALSE)
  elseif kind == "cdata" and (ffi.istype(Int64, value) or ffi.istype(Uint64, value)) then
    new_item(INTEGER).integer = value
  elseif handles.originals[value] then
    write_handle(handles, handles.originals[value])
  elseif kind == "table" and places and getmetatable(value) == nil then
    write_table(handles, value, places, depth)
  else
    write_handle(handles, rawequal(getmetatable(value), BY_HANDLE) and value[1] or value)
  end
end

---The message points into the values' strings, so the caller must keep the values.
---@param message any a wits_message
---@param handles wits.jit.Handles
---@param values wits.jit.Values
---@param copies_tables boolean
function messages.write(message, handles, values, copies_tables)
  local places = copies_tables and {} or nil
  count = 0
  for i = 1, values.n do
    write_value(handles, values[i], places, 1)
  end
  message.items, message.count = items, count
end

-- Reading -----------------------------------------------------------------------------------------

---@class wits.jit.Reader
---@field items any
---@field next integer
---@field handles wits.jit.Handles
---@field copies? table<table, wits.jit.Copy>
---@field [integer] table the table that each item has made

local read_value

---@param reader wits.jit.Reader
local function read_table(reader, item)
  local copy, fields = {}, item.handle ~= 0 and {}
  reader[reader.next - 1] = copy
  for _ = 1, item.size do
    local key = read_value(reader)
    copy[key] = read_value(reader)
    if fields then fields[key] = copy[key] end
  end
  if fields then
    reader.copies = reader.copies or {}
    reader.copies[copy] =
      { original = reader.handles:proxy(item.handle, "object"), fields = fields }
  end
  return copy
end

---@param reader wits.jit.Reader
function read_value(reader)
  local item = reader.items[reader.next]
  local item_type = item.type
  reader.next = reader.next + 1
  if item_type == STRING then return ffi.string(item.text, item.size) end
  if item_type == NUMBER then return item.number end
  if item_type == INTEGER then
    return math.abs(item.number) < LARGEST_EXACT and item.number or item.integer
  end
  if item_type == NIL then return nil end
  if item_type <= TRUE then return item_type == TRUE end
  if item_type == TABLE then return read_table(reader, item) end
  if item_type == SAME_TABLE then return reader[item.size] end
  if item_type >= HOST_FUNCTION then return reader.handles:host_value(item.handle) end
  return reader.handles:proxy(item.handle, KINDS[item_type], item)
end

---@param message any a wits_message
---@param handles wits.jit.Handles
---@return wits.jit.Values
---@return table<table, wits.jit.Copy>? copies
function messages.read(message, handles)
  local reader = { items = message.items, next = 0, handles = handles }
  local values, n, size = { nil, n = 0 }, 0, tonumber(message.count)
  while reader.next < size do
    n = n + 1
    values[n] = read_value(reader)
  end
  values.n = n
  return values, reader.copies
end

return messages
