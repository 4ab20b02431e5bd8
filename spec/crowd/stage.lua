-- Staged worlds of the crowd game: an empty arena, in which nobody moves unless a spec says so.
local wits = require "wits"
require "wits.assert"

local THINK = 12 -- ticks

local Stage = {}
Stage.__index = Stage

-- `me` is a leader of that tier, of size 10, at the centre. `other` and `third` are blind, as
-- large, and out of sight, and so is the player. The match waits to be started.
function Stage.waiting(tier, overrides, seed)
  local params = { rivals = tier .. " Bottom Bottom", neutrals = 0, speed = 0, start_size = 10 }
  for name, value in pairs(overrides or {}) do
    params[name] = value
  end
  local world = wits.load("scripts/crowd", { interactive = true, params = params, seed = seed })
  local self = setmetatable({ world = world, data = world.data }, Stage)
  self.player, self.me, self.other, self.third = table.unpack(world.data.leaders)
  self.player:set { x = -39, y = -39 }
  self.me:set { x = 0, y = 0, heading = 0 }
  self.other:set { x = 39, y = -39 }
  self.third:set { x = -39, y = 39 }
  world:step()
  return self
end

-- The same, with the match under way and every AI in Patrol.
function Stage.running(...)
  local self = Stage.waiting(...)
  self:tap("space")
  self:think()
  return self
end

function Stage:think(times) self.world:step(THINK * (times or 1)) end

function Stage:tap(key)
  self.world:press(key)
  self.world:step()
  self.world:release(key)
end

function Stage:put(leader, size, x, y)
  leader.size = size
  leader:set { x = x, y = y or 0 }
end

function Stage:add_food(x, y) return self.world:spawn { tags = { "neutral" }, x = x, y = y } end

-- Has `third` eat the leader, and go back to its corner.
function Stage:devour(leader)
  self:put(self.third, 1000, leader:position())
  self.world:step()
  assert(leader.dead, "it was not eaten")
  self:put(self.third, 10, -39, 39)
end

local WAYS_IN = {
  Patrol = function() end,
  EatObj = function(self) self.food = self:add_food(0, 4) end,
  Attack = function(self) self:put(self.other, 5, 6) end,
  RunAway = function(self) self:put(self.other, 15, 6) end,
  Death = function(self) self:devour(self.me) end,
}

-- A Senior that has just thought its way into the state, with `other` as its target or pursuer.
function Stage.in_state(state, overrides, seed)
  if state == "Stay" then return Stage.waiting("Senior", overrides, seed) end
  local self = Stage.running("Senior", overrides, seed)
  WAYS_IN[state](self)
  assert(self.world:run_until(function() return self.me:in_state(state) end, 0.25), state)
  return self
end

return Stage
