-- Finds where two listings of a world's data differ, and names the field by its path.
local literal = require "wits.literal"
local value_text = require "wits.debug.value_text"

local MOST_STEPS = 12 -- of a path that are shown

---Two nodes that the same path leads to.
---@class wits.NodePair
---@field old integer
---@field new integer
---@field parent? wits.NodePair
---@field step? string from the parent, such as ".wood" or "[3]"
---@field agent? integer the id of the root, unless that is the world
---@field title? string the root's

---@alias wits.ListedField { key: wits.Listed, value: wits.Listed }

---@class wits.DataComparison
---@field old wits.DataListing
---@field new wits.DataListing
---@field queue wits.NodePair[]
---@field old_pairs table<integer, wits.NodePair> by the old node
---@field new_pairs table<integer, wits.NodePair> by the new one
---@field unshared? { pair: wits.NodePair, step: string } the first field that is shared otherwise
local Comparison = {}
Comparison.__index = Comparison

---@param listing wits.DataListing
---@param listed wits.Listed?
---@return wits.ListedNode?
local function node_of(listing, listed)
  return type(listed) == "table" and listed.node and listing[listed.node] or nil
end

---@param agent wits.ListedNode
local function title_of(agent)
  local name = "agent"
  for i = 1, #agent, 2 do
    if agent[i] == "name" and type(agent[i + 1]) == "string" then name = tostring(agent[i + 1]) end
  end
  return ("%s #%d"):format(value_text.shortened(name), agent.number)
end

---@param listing wits.DataListing
---@param listed wits.Listed?
---@return string
local function describe(listing, listed)
  if type(listed) == "string" then return literal.quoted(value_text.shortened(listed)) end
  if math.type(listed) == "float" and tonumber(tostring(listed)) ~= listed then
    return ("%.17g"):format(listed)
  end
  if type(listed) ~= "table" then return tostring(listed) end
  local node = node_of(listing, listed)
  if not node then return "a " .. listed.text end
  if node.kind == "agent" then return title_of(node) end
  return node.name and ("%s '%s'"):format(node.kind, node.name) or "a " .. (node.kind or "table")
end

---@param listing wits.DataListing
---@param key wits.Listed
local function step_to(listing, key)
  if type(key) == "table" and key.key then return (".<%s>"):format(key.text) end
  if type(key) == "string" and key:find "^[%a_][%w_]*$" then
    return "." .. value_text.shortened(key)
  end
  return ("[%s]"):format(describe(listing, key))
end

---@param pair wits.NodePair
---@param last string
local function path_of(pair, last)
  local backwards, steps = { last }, {}
  while pair.parent do
    backwards[#backwards + 1], pair = pair.step, assert(pair.parent)
  end
  for i = #backwards, 1, -1 do
    local is_shown = i <= MOST_STEPS // 2 or i > #backwards - MOST_STEPS // 2
    if is_shown or i == MOST_STEPS // 2 + 1 then
      table.insert(steps, is_shown and backwards[i] or "…")
    end
  end
  local path = table.concat(steps)
  return pair.agent and ("%s: %s"):format(pair.title, (path:gsub("^%.", ""))) or "world" .. path
end

---A key that is an object has no name that two runs share, so it goes by its content.
---@param listing wits.DataListing
---@param key table
---@return string
local function identity_of(listing, key)
  local node = node_of(listing, key)
  if not node then return ("%s %d"):format(key.text, key.key or 0) end
  return node.kind == "agent" and ("agent %010d"):format(node.number) or "object " .. node.digest
end

---@param listing wits.DataListing
---@param node wits.ListedNode
---@return table<any, wits.Listed> plain the values of plain keys
---@return table<string, wits.ListedField> others by the key's identity
local function fields_of(listing, node)
  local plain, others, counts = {}, {}, {}
  for i = 1, #node, 2 do
    local key, value = node[i], node[i + 1]
    if type(key) == "table" then
      local identity = identity_of(listing, key)
      local held = node_of(listing, value)
      if key.node and identity:find "^object" then
        identity = ("%s %s"):format(identity, held and held.digest or describe(listing, value))
      end
      counts[identity] = (counts[identity] or 0) + 1
      others[identity .. " " .. counts[identity]] = { key = key, value = value }
    else
      plain[key] = value
    end
  end
  return plain, others
end

local function precedes(a, b)
  if type(a) ~= type(b) then return type(a) < type(b) end
  if type(a) == "boolean" then return b and not a end
  return a < b
end

---The keys of either table, in order, less those whose values are plainly the same.
local function keys_to_compare(old, new)
  local keys = {}
  for key, value in pairs(old) do
    if value ~= new[key] then keys[#keys + 1] = key end
  end
  for key in pairs(new) do
    if old[key] == nil then keys[#keys + 1] = key end
  end
  table.sort(keys, precedes)
  return keys
end

---@param pair wits.NodePair
function Comparison:enqueue(pair)
  self.old_pairs[pair.old], self.new_pairs[pair.new] = pair, pair
  table.insert(self.queue, pair)
end

---@param a wits.ListedNode
---@param b wits.ListedNode
local function is_same_kind(a, b)
  return a.kind == b.kind and a.name == b.name and a.number == b.number
end

---Compares two values, and queues them if they have contents to compare.
---@param pair wits.NodePair that holds them
---@param step string
---@return string? difference
function Comparison:values(pair, step, old, new)
  local old_node, new_node = node_of(self.old, old), node_of(self.new, new)
  if old_node and new_node and is_same_kind(old_node, new_node) then
    local known = self.old_pairs[old.node]
    if known ~= self.new_pairs[new.node] then
      self.unshared = self.unshared or { pair = pair, step = step }
    end
    if not known or not self.new_pairs[new.node] then
      self:enqueue {
        old = old.node,
        new = new.node,
        parent = pair,
        step = step,
        agent = pair.agent,
      }
    end
    return nil
  end
  local was, is = describe(self.old, old), describe(self.new, new)
  local is_same_text = was == is and not old_node and type(old) ~= "string" -- as NaNs are
  if old == new or is_same_text then return nil end
  if was == is then return ("%s is %s, but another"):format(path_of(pair, step), is) end
  return ("%s is %s, not %s"):format(path_of(pair, step), is, was)
end

---@param pair wits.NodePair
---@param old wits.ListedField?
---@param new wits.ListedField?
---@return string? difference
function Comparison:object_field(pair, old, new)
  local step = new and step_to(self.new, new.key) or step_to(self.old, assert(old).key)
  return self:values(pair, step, old and old.value, new and new.value)
    or old and new and new.key.node and self:values(pair, ".<key>", old.key, new.key)
    or nil
end

---Objects that are keys on one side only are taken for the same ones, changed.
---@param pair wits.NodePair
---@return string? difference
function Comparison:object_fields(pair, old, new)
  local gone, added = {}, {}
  for _, identity in ipairs(keys_to_compare(old, new)) do
    local was, is = old[identity], new[identity]
    if identity:find "^object" and not (was and is) then
      table.insert(was and gone or added, was or is)
    else
      local difference = self:object_field(pair, was, is)
      if difference then return difference end
    end
  end
  for i = 1, math.max(#gone, #added) do
    local difference = self:object_field(pair, gone[i], added[i])
    if difference then return difference end
  end
end

---@param pair wits.NodePair
---@return string? difference
function Comparison:nodes(pair)
  local old, old_others = fields_of(self.old, self.old[pair.old])
  local new, new_others = fields_of(self.new, self.new[pair.new])
  for _, key in ipairs(keys_to_compare(old, new)) do
    local difference = self:values(pair, step_to(self.new, key), old[key], new[key])
    if difference then return difference end
  end
  return self:object_fields(pair, old_others, new_others)
end

---The world comes first, so that what it shares with many agents is named as its own.
---@param ids integer[]
---@return wits.NodePair[]
function Comparison:roots(ids)
  local roots, places = { { old = 1, new = 1 } }, { [self.old] = {}, [self.new] = {} }
  for listing, place_of in pairs(places) do
    for place, node in ipairs(listing) do
      if node.kind == "agent" then place_of[node.number] = place_of[node.number] or place end
    end
  end
  for _, id in ipairs(ids) do
    local old, new = places[self.old][id], places[self.new][id]
    table.insert(roots, { old = old, new = new, agent = id, title = title_of(self.new[new]) })
  end
  for _, root in ipairs(roots) do
    self.old_pairs[root.old], self.new_pairs[root.new] = root, root
  end
  return roots
end

---@param old wits.DataListing
---@param new wits.DataListing
---@param ids integer[] of the agents that both have, in order
---@return string? text such as "guard #2: stock.wood is 2, not 1"
---@return integer? agent
return function(old, new, ids)
  local self = setmetatable({ old = old, new = new, old_pairs = {}, new_pairs = {} }, Comparison)
  for _, root in ipairs(self:roots(ids)) do
    self.queue = { root }
    for _, pair in ipairs(self.queue) do
      local text = self:nodes(pair)
      if text then return text, root.agent end
    end
  end
  local unshared = self.unshared
  if not unshared then return nil end
  return path_of(unshared.pair, unshared.step) .. " is shared with other fields than before",
    unshared.pair.agent
end
