-- A guard's brain. A state's edges serve all the states inside it:
--
--   watchful          the more aware, the further: investigate, hunt, chase
--     duty            `back_to_duty` returns to whichever of these was left
--       patrol, rest, post
--     investigate     a coroutine
--     hunt
--     search          a behaviour tree
--   chase
--   dazzled           an interrupt
local level = require "level"
local wits = require "wits"

local sense, tree = wits.sense, wits.tree

local FORGET = 60 -- seconds

local sees_thief = sense.aware(1, function(memory) return memory.visible end)
local just_saw_thief = sense.aware(1 - 1 / FORGET) -- within a second, so a pillar ends no chase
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

---@param self wits.Agent
local function is_chasing(self) return self:in_state("chase") end

-- A guard in a chase keeps sight of the thief all round, and somewhat farther.
local perception = {
  tag = "thief",
  range = function(self) return self.world.params.sight * (is_chasing(self) and 1.3 or 1) end,
  fov = function(self) return math.rad(is_chasing(self) and 360 or self.world.params.cone) end,
  filter = function(_, self) return not self:in_state("dazzled") end,
  notice = function(_, _, distance) return 0.1 * distance end,
  forget = FORGET,
}

local guard =
  wits.machine("guard", { think = 0.1, perception = perception, on = { flash = "dazzled" } })

guard:state("watchful", {
  when = {
    { sees_thief, to = "chase" },
    { sense.aware(0.8), to = "hunt" },
    { sense.aware(0.3), to = "investigate" },
  },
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
  on = { nothing = "back_to_duty" },
  enter = function(self) set_mood(self, "orange", self.world.params.guard_walk) end,
  run = function(self, memory)
    self:stop()
    self:face(memory)
    self:wait(0.7)
    self:face()
    memory = wits.memories(self)[1] or memory
    wits.forget(self) -- it is being looked into
    walk_to(self, memory)
    look_about(self)
    return "nothing"
  end,
})

-- Runs to where the thief was last seen or heard, by this guard or by one of its squad.
guard:state("hunt", {
  parent = "watchful",
  on = { gone = "search" },
  enter = function(self) set_mood(self, "orange", self.world.params.guard_run) end,
  run = function(self, memory)
    repeat
      walk_to(self, memory)
      local reached = memory
      memory = wits.memories(self)[1] or memory
    until memory.time == reached.time
    return "gone", memory
  end,
})

---@async
---@param self wits.Agent
local function try_hiding_place(self)
  local function promise(spot) return math.random() + (self:can_see(spot) and 0 or 1) end
  local spot = wits.pick(self, { range = 8, around = self.last_seen, max = 5, score = promise })
  walk_to(self, spot or self.last_seen)
end

guard:state("search", {
  parent = "watchful",
  on = { failure = "back_to_duty" },
  enter = function(self, memory)
    set_mood(self, "orange", 1.5 * self.world.params.guard_walk)
    self.last_seen = memory
    wits.forget(self) -- so that any memory from now on is news
  end,
  tree = tree.timeout(
    function(self) return self.world.params.search_seconds end,
    tree.loop(tree.sequence {
      tree.action("look about", function(self) look_about(self) end),
      tree.action("try a hiding place", try_hiding_place),
    })
  ),
})

guard:state("chase", {
  when = {
    { sense.touching("thief"), action = function(_, thief) thief:fire("caught") end },
    { just_saw_thief, action = function(self, memory) self:go_to(memory) end },
    { sense.aware(0), to = "hunt" },
  },
  enter = function(self, memory)
    set_mood(self, "red", self.world.params.guard_run)
    self.world:tell(memory, self.squad)
    self.world.data.alarm = true
  end,
})

-- An interrupt suspends the other states, with their coroutines and the order, until `wits.back`.
guard:state("dazzled", {
  interrupt = true,
  when = { { sense.after(3), to = wits.back } },
})

return guard
