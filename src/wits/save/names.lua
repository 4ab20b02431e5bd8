-- The names that a save gives to objects of the scripts and the map, and how a later version of the
-- scripts finds them again.
local list_merge = require "wits.reload.list_merge"
local shape = require "wits.save.shape"

---An entry in a save's list of externals. Its items are parents' numbers and steps by turns, where
---0 is the root of the catalog. A parent always comes before its children.
---@class wits.save.Name: { [integer]: string|integer }
---@field type? string of the object
---@field signatures? integer[] of its items, if a step leads to one
---@field made? string in place of all that, the kind of a handle that play made

local names = {}

---@class wits.save.NameList
---@field catalog wits.save.Catalog
---@field entries wits.save.Name[]
---@field private numbers table<wits.save.Node, integer>
local List = {}
List.__index = List

---@param catalog wits.save.Catalog
---@return wits.save.NameList
function names.list(catalog)
  return setmetatable({ catalog = catalog, entries = {}, numbers = { [catalog.root] = 0 } }, List)
end

---@private
---@param node wits.save.Node one whose parents are listed
function List:append(node)
  local entry, ways = { type = node.value and type(node.value) }, node.ways
  for at = 1, #ways, 2 do
    local parent, step = self.numbers[ways[at]], ways[at + 1]
    entry[at], entry[at + 1] = parent, step
    if math.type(step) and not self.entries[parent].signatures then
      self.entries[parent].signatures = self.catalog:signatures(ways[at])
    end
  end
  self.entries[#self.entries + 1] = entry
  self.numbers[node] = #self.entries
end

---Lists a node and those that lead to it, unless that is done.
---@param node wits.save.Node
---@return integer
function List:number_of(node)
  local numbers, pending = self.numbers, { node }
  while not numbers[node] do
    local last, count = pending[#pending], #pending
    for at = 1, #last.ways, 2 do
      if not numbers[last.ways[at]] then pending[#pending + 1] = last.ways[at] end
    end
    if #pending == count then
      pending[count] = nil
      if not numbers[last] then self:append(last) end
    end
  end
  return numbers[node]
end

---@param signatures integer[]
---@return table<integer, integer|false> # the position of each; false if it is not unique
local function positions_of(signatures)
  local positions = {}
  for position, signature in ipairs(signatures) do
    positions[signature] = positions[signature] == nil and position
  end
  return positions
end

---As in a reload, an item is found by its content, and otherwise keeps its place if that is free.
---@param old integer[] signatures
---@param new integer[]
---@param is_exact boolean whether a signature is an item's identity, which no edit changes
---@return table<integer, integer|false> # old position -> new, or false for none
local function align(old, new, is_exact)
  local moves, taken = list_merge.moves(positions_of(old), positions_of(new))
  for from in ipairs(old) do
    local stays = not taken[from] and (old[from] == new[from] or not is_exact)
    moves[from] = moves[from] or stays and from
  end
  return moves
end

local ENTRY = { type = "string|nil", signatures = "table|nil", made = "string|nil" }

---@param entries wits.save.Name[]
---@param catalog wits.save.Catalog
---@return table<integer, wits.save.Node> # for each entry that the catalog has
function names.resolve(entries, catalog)
  local nodes, moves = { [0] = catalog.root }, {}
  for number, entry in ipairs(shape.each(entries, "integer", ENTRY)) do
    for at = 1, math.min(#entry, 2 * catalog.MOST_WAYS), 2 do
      local parent, step = nodes[entry[at]], entry[at + 1]
      local moved = (moves[entry[at]] or {})[step]
      local node = parent and parent.children and parent.children[moved == nil and step or moved]
      if node and entry.type == (node.value and type(node.value)) then
        nodes[number] = nodes[number] or node
      end
    end
    if nodes[number] and entry.signatures then
      moves[number] =
        align(shape.check(entry.signatures, "table"), catalog:signatures(nodes[number]))
    end
  end
  return nodes
end

local LONGEST = 12 -- steps in a message
local SILENT = { ["="] = true, modules = true, globals = true }

---@param entries wits.save.Name[]
---@param number integer
---@return string # such as "weapons.bow.fire"
function names.text(entries, number)
  local steps = {}
  while entries[number] and #steps < LONGEST do
    local step = shape.check(entries[number][2], "string|integer|nil") or ""
    table.insert(steps, 1, math.type(step) and ("[%d]"):format(step) or SILENT[step] and "" or step)
    number = entries[number][1] --[[@as integer]]
  end
  return (table.concat(steps):gsub("^%.", ""))
end

return names
