-- Shrinks the input of a finding by delta debugging: it keeps any simpler input with which the same
-- thing still happens.
local holds = require "wits.app.explore.holds"
local system = require "wits.os.system"
local tables = require "wits.tables"

local SLACK = 240 -- ticks by which a simpler input may take longer
local PRESS = 240 -- a press costs as much as this many ticks
local LEG = 12 -- holds between snapshots
local TRIAL, OVERRUN = 100, 100000 -- ticks that are charged for a trial, and for one that overran

---@class wits.Shrinker
---@field best wits.Hold[]
---@field private game wits.Game
---@field private finding wits.Discovery
---@field private order { players: wits.Players, ticks: number, deadline: number? }
---@field private cost number
---@field private left number ticks
local Shrinker = {}
Shrinker.__index = Shrinker

local function cost_of(list)
  local ticks, presses = holds.size(list)
  return ticks + PRESS * presses
end

---@return boolean
function Shrinker:is_spent()
  return self.left <= 0 or system.clock() > (self.order.deadline or math.huge)
end

---Plays the best input with some of its holds replaced, and keeps the result if it is simpler.
---@param first integer
---@param last integer
---@param replacement wits.Hold[]
---@return boolean kept
function Shrinker:try(first, last, replacement)
  local best, finding, way = self.best, self.finding, {}
  local list = table.move(best, 1, first - 1, 1, {})
  for _, hold in ipairs(table.move(best, last + 1, #best, #replacement + 1, replacement)) do
    holds.add(list, hold.controls, hold.ticks)
  end
  local text = holds.encode(list)
  if self:is_spent() or text == holds.encode(best) then return false end
  holds.add(list, list[1] and list[#list].controls or "", math.min(SLACK, self.cost // 20 + 20))
  for leg = 1, (first - 2) // LEG do
    local input = holds.encode(list, (leg - 1) * LEG + 1, leg * LEG)
    way[leg] = { key = (way[leg - 1] and way[leg - 1].key or "") .. input, input = input }
  end
  if not self.game:go_to(finding.seed, way, { players = self.order.players }) then return false end
  local order = { input = holds.encode(list, #way * LEG + 1), goal = finding.cause }
  order.players = self.order.players
  local played = self.game:play(order)
  self.left = self.left - TRIAL - (played.step - played.from)
  for _, sighting in ipairs(played.sightings) do
    if sighting.overran then self.left = self.left - OVERRUN end
    local shorter = sighting.cause == finding.cause and holds.cut(list, sighting.step)
    if shorter and cost_of(shorter) < self.cost then
      self.best, self.cost = shorter, cost_of(shorter)
      return true
    end
  end
  return false
end

---Any word of the pointer counts as the same control.
local function control_of(word) return word:find "^@." and "pointer" or word end

---@return wits.Hold[] list of those holds, with their controls changed
local function mapped(list, first, last, change)
  local result = {}
  for i = first, last do
    holds.add(result, change(list[i].controls), list[i].ticks)
  end
  return result
end

local function without(list, first, last, control)
  local function is_other(word) return control_of(word) ~= control end
  return mapped(
    list,
    first,
    last,
    function(controls) return table.concat(tables.filter(holds.words(controls), is_other), "\t") end
  )
end

---Puts equal holds together, which straightens a zigzag.
local function gathered(list, first, last)
  local result, by_controls = {}, {}
  for i = first, last do
    local controls = list[i].controls
    if not by_controls[controls] then
      by_controls[controls] = { controls = controls, ticks = 0 }
      table.insert(result, by_controls[controls])
    end
    by_controls[controls].ticks = by_controls[controls].ticks + list[i].ticks
  end
  return result
end

---@param controls string
local function held_throughout(list, first, last, controls)
  return mapped(list, first, last, function() return controls end)
end

---Ways to simplify a stretch of the best input. Each says whether it did.
---@type (fun(self: wits.Shrinker, first: integer, last: integer): boolean)[]
local SIMPLIFICATIONS = {
  function(self, first, last) return self:try(first, last, {}) end,
  function(self, first, last)
    local before = self.best[first - 1]
    return self:try(
      first,
      last,
      held_throughout(self.best, first, last, before and before.controls or "")
    )
  end,
  function(self, first, last) return self:try(first, last, gathered(self.best, first, last)) end,
  function(self, first, last) return self:drop_controls(first, last) end,
  function(self, first, last)
    local after = self.best[last + 1]
    return self:try(
      first,
      last,
      held_throughout(self.best, first, last, after and after.controls or "")
    )
  end,
}

---Tries a stretch without each of its controls, until one can go.
---@return boolean kept
function Shrinker:drop_controls(first, last)
  local best, tried = self.best, {}
  for i = last, first, -1 do
    for _, word in ipairs(holds.words(best[i].controls)) do
      local control = control_of(word)
      if not tried[control] and self:try(first, last, without(best, first, last, control)) then
        return true
      end
      tried[control] = true
    end
  end
  return false
end

---Goes over ever smaller stretches, each time from the end, where trials are cheapest.
---@param simplify fun(self: wits.Shrinker, first: integer, last: integer): boolean
function Shrinker:simplify_all(simplify)
  local size = #self.best
  while size > 0 do
    local last = #self.best
    while last > 0 and not self:is_spent() do
      local first = math.max(1, last - size + 1)
      simplify(self, first, last)
      last = math.min(first - 1, #self.best)
    end
    size = size > 1 and (math.min(size, #self.best) + 1) // 2 or 0
  end
end

function Shrinker:shorten_all()
  for i = #self.best, 1, -1 do
    local cut = self.best[i] and self.best[i].ticks // 2 or 0
    while cut > 0 and self.best[i] and not self:is_spent() do
      local hold = { controls = self.best[i].controls, ticks = self.best[i].ticks - cut }
      if hold.ticks < 1 or not self:try(i, i, { hold }) then cut = cut // 2 end
    end
  end
end

---@param game wits.Game
---@param finding wits.Discovery
---@param order { players: wits.Players, ticks: number, deadline: number? } bounds the work
---@return string input
return function(game, finding, order)
  local best = holds.decode(finding.input)
  local self = { game = game, finding = finding, order = order, best = best, left = order.ticks }
  self.cost = cost_of(best)
  setmetatable(self, Shrinker)
  repeat
    local before = self.cost
    repeat
    until not self:drop_controls(1, #self.best)
    for _, simplify in ipairs(SIMPLIFICATIONS) do
      self:simplify_all(simplify)
    end
    self:shorten_all()
  until self.cost == before or self:is_spent()
  return holds.encode(self.best)
end
