-- The thief plays itself, with a behaviour tree, until someone touches the keys.
local level = require "level"
local round = require "round"
local wits = require "wits"

local sense, tree = wits.sense, wits.tree

local THROW, FLASH_RANGE = 7, 4.5 -- metres

---@param self wits.Agent
---@param running boolean
local function set_pace(self, running)
  self.running = running
  self:set { speed = running and self.world.params.thief_run or self.world.params.thief_walk }
end

---The pebble flies straight ahead, and drops short of any wall.
---@param self wits.Agent
local function throw_pebble(self)
  local x, y = self:position()
  local dx, dy = math.cos(self:get("heading")), math.sin(self:get("heading"))
  local wall_x, wall_y = self.world:raycast(x, y, x + THROW * dx, y + THROW * dy)
  local flight = wall_x and wall_y and self:distance(wall_x, wall_y) - 0.2 or THROW
  self.world:noise(x + flight * dx, y + flight * dy, self.world.params.hearing)
end

---@param self wits.Agent
---@return boolean
local function has_flash(self) return self.flashes > 0 end

---@param self wits.Agent
local function light_flash(self)
  local x, y = self:position()
  local dazzled = self:within("guard", FLASH_RANGE, function(guard) return guard:can_see(self) end)
  self.world:broadcast("flash", nil, dazzled)
  self.flashes = self.flashes - 1
  self.flash = { x = x, y = y, range = FLASH_RANGE, time = self.world:time() }
end

---@param self wits.Agent
---@return wits.MapObject
local function goal(self) return level.place(self.world, self.has_jewel and "den" or "jewel") end

---Lifting the jewel rings a bell.
---@param self wits.Agent
local function take_jewel(self)
  local jewel = goal(self)
  self.has_jewel = true
  self.world:noise(jewel.x, jewel.y, 2 * self.world.params.hearing)
end

local thief = wits.machine("thief", {
  think = 0.1,
  on = { restart = { to = "as_before", action = round.start } },
})

thief:state("at_large", {
  on = { caught = "caught", escaped = "escaped" },
  initial = "demo",
  reason = function(self)
    if self:distance(goal(self)) > 0.8 then return end
    if self.has_jewel then return "escaped" end
    take_jewel(self)
  end,
  -- Footsteps.
  run = function(self)
    while true do
      self:wait(0.4)
      local x, y = self:position()
      local vx, vy = self:velocity()
      if (vx ~= 0 or vy ~= 0) and (self.running or level.is_noisy(self.world, x, y)) then
        local range = self.world.params.hearing * (self.running and 1 or 0.6)
        self.world:noise(x, y, range, { source = self })
      end
    end
  end,
  exit = function(self) self:stop() end,
})

---@type wits.Filter
local function is_chasing(guard) return guard:in_state("chase") end

---@type wits.Filter
local function is_awake(guard) return not guard:in_state("dazzled") end

---@async
---@param self wits.Agent
local function run_home(self)
  set_pace(self, true)
  self:go_to(level.place(self.world, "den"))
  self:wait(1.5)
end

---@async
---@param self wits.Agent
---@param guard wits.Agent
local function take_cover(self, guard)
  local away = { range = 7, around = guard, min = guard:distance(self) + 1, hidden_from = guard }
  set_pace(self, false)
  self:go_to(wits.pick(self, away) or level.place(self.world, "den"))
  self:wait(2 + 3 * math.random())
end

---@param self wits.Agent
local function sneak(self)
  set_pace(self, false)
  self:go_to(goal(self))
end

---@param self wits.Agent
---@return boolean
local function is_steered(self)
  local dx, dy = self.world:arrows()
  return dx ~= 0 or dy ~= 0
end

thief:state("demo", {
  parent = "at_large",
  when = { { is_steered, to = "played" } },
  tree = tree.priority {
    tree.sequence {
      tree.condition(sense.all(has_flash, sense.sees("guard", 1.8, nil, is_chasing))),
      tree.action("flash", light_flash),
    },
    tree.sequence {
      tree.condition(sense.near("guard", 5, is_chasing)),
      tree.action("run home", run_home),
    },
    tree.cooldown(
      4,
      tree.sequence {
        tree.condition(sense.sees("guard", 8, math.pi, is_awake)),
        tree.action("take cover", take_cover),
      }
    ),
    tree.action("sneak", sneak),
  },
})

thief:state("played", {
  parent = "at_large",
  stay = function(self)
    local world = self.world
    set_pace(self, world:key_down("left shift") or world:key_down("right shift"))
    self:move(world:arrows())
    if world:key_pressed("space") then throw_pebble(self) end
    if world:key_pressed("f") and has_flash(self) then light_flash(self) end
  end,
})

-- Whoever had the last round has the next: the tree or the player.
thief:state("as_before", { parent = "at_large", history = "shallow" })

-- Without its tag, the thief is no longer seen or touched.
for _, outcome in ipairs { "caught", "escaped" } do
  thief:state(outcome, {
    when = { { sense.after(3), to = "as_before", action = round.start } },
    enter = function(self)
      self:remove_tag("thief")
      self.world.data.score[outcome] = self.world.data.score[outcome] + 1
    end,
  })
end

return thief
