-- A villager does whatever it needs most, and farms when nothing presses. Danger is a state of its
-- own, since it overrides every need.
local needs = require "needs"
local routines = require "routines"
local wits = require "wits"

local sense, tree = wits.sense, wits.tree

local villager = wits.machine("villager", { think = 0.25, on = { hit = "dazed" } })

---@param name string
---@return fun(self: wits.Agent): number
local function need(name)
  return function(self) return needs.level(self, name) end
end

---@param self wits.Agent
local function has_food(self) return self.world.data.grain > 0 end

---Work appeals more as the granary empties.
---@param self wits.Agent
local function duty(self) return 0.5 + 0.4 / (1 + self.world.data.grain / 4) end

villager:state("calm", {
  when = { { sense.near("raider", 3), to = "fleeing" } },

  enter = function(self) self:set { speed = 2.2, color = "green" } end,

  -- An option that fails gives way to the next best: with no food, the hungry go to work.
  tree = tree.utility {
    { score = need("hunger"), tree.during(has_food, tree.action("eat", routines.eat)) },
    { score = need("thirst"), tree.action("drink", routines.drink) },
    { score = need("fatigue"), tree.action("sleep", routines.sleep) },
    { score = need("boredom"), tree.action("chat", routines.chat) },
    { score = duty, tree.action("farm", routines.farm) },
    inertia = function(self) return self.world.params.inertia end,
  },

  exit = function(self) self.doing = nil end,
})

villager:state("fleeing", {
  when = { { sense.held(sense.no(sense.near("raider", 5)), 1), to = "calm" } },

  enter = function(self, raider)
    self:set { speed = 2.4, color = "yellow" }
    self:flee(raider)
  end,
})

-- An interrupt keeps the state that it suspends, and its order, for later.
villager:state("dazed", {
  interrupt = true,
  when = { { sense.after(1.5), to = wits.back } },
})

return villager
