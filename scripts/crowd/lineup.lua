-- Who plays: the player first, then a rival for each tier that the params name.
local brain = require "brain"
local sight = require "sight"

-- A name, the leader's colour and its followers'.
local TEAMS = {
  { "player", "#7fe9f7", "#35b6c9" },
  { "Brown", "#d9a678", "#a5714a" },
  { "Green", "#7fe596", "#3aa855" },
  { "Gold", "#ffe27a", "#d9ad2b" },
  { "Purple", "#c9a6ff", "#9160e0" },
  { "Pink", "#ffa8dc", "#e060ae" },
  { "Red", "#ff8a80", "#e0443c" },
  { "Blue", "#8fb8ff", "#4478e0" },
  { "Orange", "#ffb877", "#e87d1e" },
  { "Lime", "#d4f58c", "#9ccc3c" },
}

local function known_tier(name)
  if sight.tiers[name] then return name end
  local tiers = {}
  for tier in pairs(sight.tiers) do
    table.insert(tiers, tier)
  end
  error(("unknown tier '%s' (the tiers are %s)"):format(name, table.concat(tiers, ", ")))
end

---@param tier string? none for a human
local function spawn(world, index, tier)
  local team = TEAMS[index] or error(("there is room for only %d rivals"):format(#TEAMS - 1))
  return world:spawn {
    name = team[1],
    color = team[2],
    radius = 0.7,
    brain = tier and brain,
    data = { tier = tier and known_tier(tier), shade = team[3], followers = {} },
  }
end

local lineup = {}

---@param world wits.World
---@param autoplay boolean whether an AI takes the player's place
---@return wits.Agent[]
function lineup.spawn(world, autoplay)
  local all = { spawn(world, 1, autoplay and world.params.autoplay_tier or nil) }
  for tier in world.params.rivals:gmatch("[^%s,]+") do
    table.insert(all, spawn(world, #all + 1, tier))
  end
  return all
end

return lineup
