-- The moments worth going back to, as in Go-Explore: for each feature (see bind/situations.c), the
-- quickest known way to a moment that has it.
--
-- Choosing goes by kind, then group, then place, each time for one that has seldom been tried. So a
-- kind with countless groups cannot crowd out the others, and a new group, such as "has the key",
-- gets most of its kind's turns until it has caught up.
local holds = require "wits.app.explore.holds"

local random = math.random
local split_feature = require("wits.core").split_feature

local MOST_CELLS, MOST_BYTES = 250000, 64 << 20
local LATEST = 40000 -- steps; getting back to a later moment would take too long
local STEPS_FOR_TRY = 4000 -- a moment that is this much later counts as tried once more
local EARLIER = 0.4 -- the chance of passing over an advance for the one before
local RIVALS, HEAD_START = 6, 8

-- Each kind's share of the turns. The last is for the parts of machines.
local SHARES = {
  { "place", 2 },
  { "milestone", 8 },
  { "progress", 6 },
  { "fact", 5 },
  { "state", 3 },
  { "mixture", 2 },
  { "duration", 1 },
  { "encounter", 2 },
  { "roaming", 1 },
  { "part", 2 },
}

local ADVANCES = { milestone = true, progress = true, fact = true, part = true }

---A stretch of play, which began at a moment of its parent or else at the start.
---@class wits.LineOfPlay
---@field id string
---@field seed integer
---@field parent? wits.LineOfPlay
---@field from integer
---@field input string

---@alias wits.ArchiveCell { line: wits.LineOfPlay, step: integer, tries: number }

---@class wits.CellGroup
---@field tries number
---@field step integer
---@field first wits.ArchiveCell the earliest in its run
---@field [integer] wits.ArchiveCell

---@class wits.Archive
---@field size integer cells
---@field advances wits.CellGroup[] those that show progress, in the order that they were found
---@field private cells table<integer|string, wits.ArchiveCell> by feature
---@field private groups table<integer|string, wits.CellGroup>
---@field private kinds table<string, wits.CellGroup[]> their groups
---@field private bytes integer of the lines that it has kept
local Archive = {}
Archive.__index = Archive

---@return wits.Archive
function Archive.new()
  local self = { size = 0, advances = {}, cells = {}, groups = {}, kinds = {}, bytes = 0 }
  for _, entry in ipairs(SHARES) do
    self.kinds[entry[1]] = {}
  end
  return setmetatable(self, Archive)
end

---By step, the least step of its rank. Ways to a feature count as equally quick within a rank.
---@type table<integer, integer>
local RANKS = setmetatable({}, {
  __index = function(ranks, step)
    ranks[step] = math.min(step, math.ceil(1.5 ^ math.floor(math.log(step + 120, 1.5))) - 120)
    return ranks[step]
  end,
})
Archive.RANKS = RANKS

---@private
function Archive:add_cell(feature, cell)
  local kind, name = "part", feature
  if type(feature) ~= "string" then
    kind, name = split_feature(feature)
  end
  -- The facts of a start all lead to the same moment, and must not outnumber those won in play.
  if kind == "fact" and cell.step == 0 then name = "start" end
  local group = self.groups[name]
  if not group then
    group = { tries = cell.step == 0 and HEAD_START or 0, step = cell.step, first = cell }
    self.groups[name] = group
    table.insert(self.kinds[kind], group)
    if ADVANCES[kind] and cell.step > 0 then table.insert(self.advances, group) end
  end
  if cell.step < group.first.step then group.first = cell end
  group[#group + 1], self.cells[feature], self.size = cell, cell, self.size + 1
  group.tries = group.tries * 0.98 -- one that still grows deserves more turns
end

---From then on it takes only the parts of machines.
---@return boolean
function Archive:is_full() return self.size >= MOST_CELLS or self.bytes > MOST_BYTES end

---@param feature integer|string
---@param line wits.LineOfPlay
---@param step integer
---@return boolean kept
function Archive:offer(feature, line, step)
  local cell = self.cells[feature]
  if RANKS[step] > RANKS[LATEST] then return false end
  if self:is_full() and (cell or type(feature) ~= "string") then return false end
  if not cell then
    self:add_cell(feature, { line = line, step = step, tries = 0 })
  elseif RANKS[step] < RANKS[cell.step] then
    cell.line, cell.step = line, step
  else
    return false
  end
  return true
end

---Counts a line that a cell has kept against the limit on memory.
---@param line wits.LineOfPlay
function Archive:charge(line) self.bytes = self.bytes + #line.input + 300 end

---A tournament, half of whose entrants are among the newest.
local function least_tried(list)
  local best, least = list[1], math.huge
  for rival = 1, RIVALS do
    local reach = rival % 2 == 1 and math.ceil(#list * random() ^ 4) or #list
    local item = list[#list + 1 - random(math.max(reach, 1))]
    local score = item.tries + item.step / STEPS_FOR_TRY
    if score < least then
      best, least = item, score
    end
  end
  best.tries = best.tries + 1
  return best
end

---@param group? wits.CellGroup to choose from
---@return wits.ArchiveCell?
function Archive:choose(group)
  if group then return least_tried(group) end
  local total, chosen = 0, nil
  for _, entry in ipairs(SHARES) do
    local groups = self.kinds[entry[1]]
    local share = groups[1] and entry[2] or 0
    total = total + share
    if share > 0 and random(total) <= share then chosen = groups end
  end
  return chosen and least_tried(least_tried(chosen))
end

---The latest advances were the hardest to make, so the next is likeliest to lie beyond them.
---@return wits.CellGroup?
function Archive:late_advance()
  local position = #self.advances
  while position > 1 and random() < EARLIER do
    position = position - 1
  end
  return self.advances[position]
end

---@param line wits.LineOfPlay?
---@param step integer
---@return wits.Leg[] way from the start
function Archive.way_to(line, step)
  local way = {}
  while line do
    local parent, from = line.parent, line.from
    if step > from then
      table.insert(way, 1, { key = line.id .. ":" .. step, input = line.input, to = step })
    end
    line, step = parent, from
  end
  return way
end

---@param line wits.LineOfPlay
---@param step integer
---@return string input from the start
function Archive.input_to(line, step)
  local list, from = {}, 0
  for _, leg in ipairs(Archive.way_to(line, step)) do
    for _, hold in ipairs(holds.cut(holds.decode(leg.input), leg.to - from)) do
      holds.add(list, hold.controls, hold.ticks)
    end
    from = leg.to
  end
  return holds.encode(list)
end

return Archive
