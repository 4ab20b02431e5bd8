-- Finds out whom the controls move, by holding each from the same moment. Others react to a player
-- only later, so the players are the first agents to end up in several different places.
local holds = require "wits.app.explore.holds"

local HOLDS = { 1, 2, 5, 12 } -- ticks between comparisons
local MOST_PLAYERS = require("wits.core").most_players
local LEAST_CELL, TICKS_IN_CELL = 2, 20

---@param game wits.Game
---@param controls string
---@return table[] positions after each of HOLDS
---@return integer ticks
local function track(game, controls)
  local tracks, ticks = {}, 0
  game:play { players = {}, ticks = 2 }
  for i, length in ipairs(HOLDS) do
    game:play { players = {}, input = holds.encode { { controls = controls, ticks = length } } }
    tracks[i], ticks = game:ask "positions"
  end
  return tracks, ticks
end

---@param trials table[] the first with no control held
---@param stage integer
---@param least integer places
---@return integer[] ids of the agents that are in the most places
local function most_moved(trials, stage, least)
  local ids = {}
  for id in pairs(trials[1][stage]) do
    local places, count = {}, 0
    for _, trial in ipairs(trials) do
      local place = trial[stage][id] and table.concat(trial[stage][id], " ")
      if place and not places[place] then
        places[place], count = true, count + 1
      end
    end
    if count > least then
      ids, least = {}, count
    end
    if count == least then table.insert(ids, id) end
  end
  table.sort(ids)
  return ids
end

---A game that is measured in pixels needs larger cells. The median leaves out a dash or a restart.
---@return number metres
local function cell_for(trials, id)
  local paces = {}
  for _, trial in ipairs(trials) do
    local from, to = trial[#HOLDS - 1][id], trial[#HOLDS][id]
    local way = from and to and math.abs(to[1] - from[1]) + math.abs(to[2] - from[2]) or 0
    if way > 0 then table.insert(paces, way / HOLDS[#HOLDS]) end
  end
  table.sort(paces)
  return math.max(LEAST_CELL, math.floor((paces[(#paces + 1) // 2] or 0) * TICKS_IN_CELL))
end

---@param game wits.Game
---@param go_back fun(): boolean to the moment
---@return wits.Players? players none if nobody moves
return function(game, go_back)
  local idle, ticks = track(game, "")
  local trials = { idle }
  for _, controls in ipairs(game:ask "choices") do
    if not go_back() then return nil end
    local trial, trial_ticks = track(game, controls)
    if trial_ticks == ticks then table.insert(trials, trial) end -- a pause moves nobody
  end
  -- Two places may be a restart or a stun, so they count only as a last resort, for one agent with
  -- no brain.
  for stage = 1, trials[2] and #HOLDS + 1 or 0 do
    local is_last = stage > #HOLDS
    local ids = most_moved(trials, math.min(stage, #HOLDS), is_last and 2 or 3)
    if ids[1] and #ids <= (is_last and 1 or MOST_PLAYERS) and go_back() then
      local players = { cell = cell_for(trials, ids[1]) }
      for _, id in ipairs(ids) do
        players[#players + 1] = game:ask("identity", id, is_last)
      end
      return players[1] and players
    end
  end
end
