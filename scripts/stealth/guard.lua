-- A guard's brain. A state's edges serve all the states inside it:
--
--   watchful          sees the thief: chase    alert: hunt    noise: investigate
--     duty            `back_to_duty` returns to whichever of these was left
--       patrol, rest, post
--     investigate     a coroutine
--     hunt
--     search          a behaviour tree
--   chase
--   dazzled           an interrupt
local level = require "level"
local signals = require "signals"
local wits = require "wits"

local sense, tree = wits.sense, wits.tree

-- Senses run in C. A function in place of a number is asked once, when the state is entered.
local sees_thief = sense.sees(
  "thief",
  function(self) return self.world.params.sight end,
  function(self) return math.rad(self.world.params.cone) end
)
local halted = sense.any(sense.arrived(), sense.blocked())

---The guard's route or post, looked up afresh so that a change saved in Tiled shows at once.
---@param self wits.Agent
---@return wits.MapObject
local function beat(self)
  local latest = level.find(self.world, "id", self.first_beat.id)
  return latest or self.first_beat
end

---@param self wits.Agent
---@param color wits.Color
---@param speed number
local function set_mood(self, color, speed)
  self:set { color = color, speed = speed }
  self:face()
end

---@async
---@param self wits.Agent
---@param place wits.Point
local function walk_to(self, place)
  if self:go_to(place, { within = 0.5 }) then self:await(halted) end
end

---@async
---@param self wits.Agent
---@param ahead number? the angle to look to each side of; the present heading by default
local function look_about(self, ahead)
  ahead = ahead or self:get("heading")
  self:stop()
  for _, turn in ipairs { -0.8, 0.8, 0 } do
    self:face(ahead + turn)
    self:wait(self:in_state("duty") and 1.3 or 0.5)
  end
  self:face()
end

local guard = wits.machine("guard", { think = 0.1, on = { flash = "dazzled" } })

guard:state("watchful", {
  -- A glimpse is not enough.
  when = { { sense.held(sees_thief, 0.35), to = "chase" } },
  on = { alert = "hunt", noise = "investigate" },
})

guard:state("duty", {
  parent = "watchful",
  enter = function(self) set_mood(self, "gold", self.world.params.guard_walk) end,
})

guard:state("patrol", {
  parent = "duty",
  when = { { sense.after(10, 20), to = "rest" } },
  -- Given equal points, `follow` goes on from where it broke off.
  act = function(self) self:follow(beat(self).points, { loop = true, within = 0.3 }) end,
})

guard:state("rest", {
  parent = "duty",
  on = { rested = "patrol" },
  run = function(self)
    look_about(self)
    return "rested"
  end,
})

guard:state("post", {
  parent = "duty",
  run = function(self)
    while true do
      walk_to(self, beat(self))
      look_about(self, math.rad(beat(self).properties.facing or 0))
    end
  end,
})

guard:state("back_to_duty", { parent = "duty", history = "shallow", initial = "patrol" })

guard:state("investigate", {
  parent = "watchful",
  on = {
    -- An edge without `to` handles the event in place, so more footsteps do not startle again.
    noise = { action = function(self, place) self.heard = place end },
    nothing = "back_to_duty",
  },
  enter = function(self, place)
    set_mood(self, "orange", self.world.params.guard_walk)
    self.heard = place
  end,
  run = function(self)
    self:stop()
    self:face(self.heard)
    self:wait(0.7)
    self:face()
    repeat
      local place = self.heard
      walk_to(self, place)
      if place == self.heard then look_about(self) end
    until place == self.heard
    return "nothing"
  end,
})

-- Runs to where the thief was last seen, by this guard or by one of its squad.
guard:state("hunt", {
  parent = "watchful",
  when = { { sees_thief, to = "chase" } },
  on = { noise = {}, gone = "search" },
  enter = function(self, place)
    set_mood(self, "orange", self.world.params.guard_run)
    self.last_seen = place
  end,
  run = function(self, place)
    walk_to(self, place)
    return "gone"
  end,
})

---@async
---@param self wits.Agent
local function try_hiding_place(self)
  local function is_hidden(spot) return not self:can_see(spot) end
  walk_to(self, level.hiding_place(self.world, self.last_seen, is_hidden))
end

guard:state("search", {
  parent = "watchful",
  on = { failure = "back_to_duty" },
  enter = function(self) set_mood(self, "orange", 1.5 * self.world.params.guard_walk) end,
  tree = tree.timeout(
    function(self) return self.world.params.search_seconds end,
    tree.loop(tree.sequence {
      tree.action("look about", function(self) look_about(self) end),
      tree.action("try a hiding place", try_hiding_place),
    })
  ),
})

---@param self wits.Agent
---@param thief wits.Agent
local function run_at(self, thief)
  local x, y = thief:position()
  self.last_seen = { x = x, y = y }
  self:go_to(self.last_seen)
end

guard:state("chase", {
  when = { { sense.touching("thief"), action = function(_, thief) thief:fire("caught") end } },
  on = { lost = "hunt" },
  enter = function(self, thief)
    set_mood(self, "red", self.world.params.guard_run)
    self.quarry = thief
    run_at(self, thief)
    signals.shout(self)
  end,
  -- The guard knows only what it sees. It keeps sight of the thief somewhat beyond its cone.
  reason = function(self)
    local thief = self.quarry
    local in_range = thief:has_tag("thief") and self:distance(thief) < 1.3 * self.world.params.sight
    if not (in_range and self:can_see(thief)) then return "lost", self.last_seen end
  end,
  act = function(self) run_at(self, self.quarry) end,
})

-- An interrupt suspends the other states, with their coroutines and the order, until `wits.back`.
guard:state("dazzled", {
  interrupt = true,
  when = { { sense.after(3), to = wits.back } },
})

return guard
