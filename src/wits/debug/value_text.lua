-- A script's values as short text and as rows of a tree. No metamethod runs, and the work is
-- bounded whatever the value: huge, cyclic or deep.
local literal = require "wits.literal"
local misuse = require "wits.misuse"

local identify = require("wits.core").identify

local LONGEST_TEXT = 200 -- bytes
local MOST_SCANNED, MOST_LISTED, MOST_PREVIEWED = 1000, 100, 6 -- keys of one table
local MOST_ROWS, DEEPEST = 600, 40
local PLAIN = { number = 1, string = 2, boolean = 3 } -- in the order that keys are listed

---@class wits.FieldRow
---@field id string the same from frame to frame
---@field depth integer
---@field key string
---@field text string
---@field kind string the value's type, or "agent", or "more" for keys that were left out
---@field agent? integer the id of one that exists
---@field path? (string|number|boolean)[] its keys, if they are all plain
---@field route? { keys: table, name: string, inexact: boolean? } as in a wits.Field
---@field source? string Lua for its value, if that is plain and short

local value_text = {}

---A view can go farther than a world's coordinates may.
---@param coordinate number
---@return number
function value_text.within_world(coordinate) return math.max(-1e6, math.min(coordinate, 1e6)) end

---@param text string
---@return string
function value_text.shortened(text)
  if #text <= LONGEST_TEXT then return text end
  return text:sub(1, LONGEST_TEXT):gsub("[\194-\244][\128-\191]*$", "") .. "…"
end

---@param agent wits.Agent
---@return string?
function value_text.name_of(agent)
  local name = select(2, identify(agent)) or rawget(agent, "name")
  return type(name) == "string" and value_text.shortened(name) or nil
end

---"guard #7"
---@param agent wits.Agent
---@return string
function value_text.title_of(agent)
  return ("%s #%d"):format(value_text.name_of(agent) or "agent", (identify(agent)))
end

local function in_order(a, b)
  local rank, other = PLAIN[type(a)] or 4, PLAIN[type(b)] or 4
  if rank ~= other then return rank < other end
  if rank == 3 then return b and not a end
  if rank < 3 then return a < b end
  local id = misuse.is_a(a, "agent") and identify(a) or math.huge
  local other_id = misuse.is_a(b, "agent") and identify(b) or math.huge
  if id ~= other_id then return id < other_id end
  return ("%p"):format(a) < ("%p"):format(b)
end

---@return any[] keys
---@return boolean whole
local function keys_of(container, most)
  local keys, key = {}, next(container)
  while key ~= nil and #keys < most do
    keys[#keys + 1], key = key, next(container, key)
  end
  table.sort(keys, in_order)
  return keys, key == nil
end

---@param value any
---@return boolean whether it is a table of data, and so no agent or world
function value_text.is_container(value)
  return type(value) == "table" and not (misuse.is_a(value, "agent") or misuse.is_a(value, "world"))
end

local is_container = value_text.is_container

---@return string
local function brief(value)
  local kind = type(value)
  if kind == "string" then return literal.quoted(value_text.shortened(value)) end
  if math.type(value) == "float" then return ("%.6g"):format(value) end
  if kind == "function" then return "function " .. (misuse.where_defined(value) or "") end
  if misuse.is_a(value, "agent") then return value_text.title_of(value) end
  if misuse.is_a(value, "world") then return "world" end
  if kind == "table" then return next(value) == nil and "{}" or "{…}" end
  return (PLAIN[kind] or value == nil) and tostring(value) or kind
end

local function key_text(key)
  local is_word = type(key) == "string" and #key < LONGEST_TEXT and key:find("^[%a_][%w_]*$")
  return is_word and key or "[" .. brief(key) .. "]"
end

---Lua's own order of keys differs between runs, so the first few mean nothing until all are sorted.
---@return any[] keys the first in order; none of a large table that is no list
---@return boolean whole
local function first_keys(container, most)
  if rawlen(container) > most then
    local positions = {}
    for i = 1, most do
      positions[i] = i
    end
    return positions, false
  end
  local keys, whole = keys_of(container, math.max(most, MOST_LISTED))
  return table.move(keys, 1, whole and math.min(#keys, most) or 0, 1, {}), whole and #keys <= most
end

---@param value any
---@param most? integer how many of a table's keys to show
---@return string
function value_text.describe(value, most)
  if not is_container(value) or next(value) == nil then return brief(value) end
  local keys, whole = first_keys(value, most or MOST_PREVIEWED)
  if keys[1] == nil then return ("{ over %d keys }"):format(math.max(most or 0, MOST_LISTED)) end
  local items = {}
  for i, key in ipairs(keys) do
    items[i] = (key == i and "" or key_text(key) .. " = ") .. brief(rawget(value, key))
  end
  if whole then return ("{ %s }"):format(table.concat(items, ", ")) end
  local length = rawlen(value)
  local count = length > #keys and ("(%d) "):format(length) or ""
  return ("%s{ %s, … }"):format(count, table.concat(items, ", "))
end

local function source_of(value)
  if type(value) == "string" then return #value <= LONGEST_TEXT and literal.quoted(value) or nil end
  return PLAIN[type(value)] and tostring(value) or nil
end

---How to find a field again at another tick. A table or a function as a key cannot be found there,
---so whatever holds it stands in.
---@param outer { keys: table, name: string, inexact: boolean? }
local function route_to(outer, key, is_plain)
  local is_agent = misuse.is_a(key, "agent")
  if outer.inexact or not (is_plain or is_agent) then
    return { keys = outer.keys, name = outer.name, inexact = true }
  end
  local keys, text = { table.unpack(outer.keys) }, key_text(key)
  keys[#keys + 1] = is_agent and { agent = (identify(key)) } or key
  return { keys = keys, name = outer.name .. (text:find("^%[") and "" or ".") .. text }
end

---@param parent wits.FieldRow
---@return wits.FieldRow
local function row_of(parent, key, value)
  local is_plain = PLAIN[type(key)] and (type(key) ~= "string" or #key <= LONGEST_TEXT)
  local path = is_plain and parent.path and { table.unpack(parent.path) } or nil
  if path then path[#path + 1] = key end
  return {
    id = parent.id .. "/" .. (is_plain and source_of(key) or ("%p"):format(key)),
    depth = parent.depth + 1,
    key = key_text(key),
    text = value_text.describe(value),
    kind = (is_container(value) or type(value) ~= "table") and type(value) or "agent",
    path = path,
    route = route_to(parent.route, key, is_plain),
    source = source_of(value),
  }
end

---@class wits.Listing
---@field open table<string, boolean> the ids of the rows whose tables are unfolded
---@field id_of fun(agent: any): integer?
---@field hidden? table<any, boolean> keys of the outermost table

---@param listing wits.Listing
local function add_rows(rows, container, parent, listing)
  local keys, whole = keys_of(container, MOST_SCANNED)
  local hidden = parent.depth == 0 and listing.hidden or {}
  for i, key in ipairs(keys) do
    if i > MOST_LISTED or #rows >= MOST_ROWS then
      local text = ("%s%d more"):format(whole and "" or "over ", #keys - i + 1)
      rows[#rows + 1] =
        { id = "", depth = parent.depth + 1, key = "…", text = text, kind = "more" }
      return
    end
    local value = rawget(container, key)
    local row = not hidden[key] and row_of(parent, key, value)
    if row then
      rows[#rows + 1], row.agent = row, row.kind == "agent" and listing.id_of(value) or nil
      local unfolds = row.kind == "table" and listing.open[row.id] and row.depth < DEEPEST
      if unfolds then add_rows(rows, value, row, listing) end
    end
  end
end

---@param container any
---@param name string what the rows' ids start with
---@param listing wits.Listing
---@return wits.FieldRow[]
function value_text.rows(container, name, listing)
  local rows, root = {}, { id = name, depth = 0, path = {}, route = { keys = {}, name = "" } }
  if type(container) == "table" then add_rows(rows, container, root, listing) end
  return rows
end

return value_text
