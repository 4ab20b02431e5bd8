-- A villager does whatever it needs most, and farms when nothing presses. It claims a spot for each
-- job, and plans how to get a meal. Danger is a state of its own, since it overrides every need.
local needs = require "needs"
local wits = require "wits"

local sense, tree = wits.sense, wits.tree

---Claims the nearest free spot with that tag, walks there, and spends some time. The job fails at
---once if there is no such spot, and is dropped at any wait if something else comes to matter more.
---@param finish fun(self: wits.Agent, village: table): boolean?
local function job(name, tag, seconds, finish)
  local function work(self, spot)
    self:seek(spot, { within = 0.3 })
    self:await(sense.any(sense.arrived(), sense.blocked()))
    self:stop()
    self:wait(seconds)
    return finish(self, self.world.data)
  end
  local function free_spot(self) return wits.pick(self, { tag = tag }) end
  return tree.claim(free_spot, tree.action(name, work))
end

local reap = job("reaping", "field", 10, function(self, village)
  self.grain, village.harvested = self.grain + 2, village.harvested + 2
end)

local store = job("storing", "granary", 0.2, function(self, village)
  self.grain, village.grain = 0, village.grain + self.grain
end)

local fetch = job("fetching", "granary", 0.2, function(self, village)
  if village.grain == 0 then return false end
  self.grain, village.grain = self.grain + 1, village.grain - 1
end)

local eat = tree.action("eating", function(self)
  self:stop()
  self:wait(2)
  self.grain, self.world.data.eaten = self.grain - 1, self.world.data.eaten + 1
  needs.meet(self, "hunger")
end)

---@return fun(self: wits.Agent): number
local function distance_to(tag)
  return function(self) return select(2, self:nearest(tag)) end
end

-- It eats what it carries, or else gets grain from the granary or the field, whichever is nearer.
local meal = tree.plan {
  goal = { fed = true },
  facts = function(self)
    local stocked = self.world.data.grain > 0
    return { fed = needs.level(self, "hunger") < 0.2, grain = self.grain > 0, stocked = stocked }
  end,
  { needs = { stocked = true }, gives = { grain = true }, cost = distance_to("granary"), fetch },
  { gives = { grain = true }, cost = distance_to("field"), reap },
  { needs = { grain = true }, gives = { grain = false, fed = true }, eat },
}

---An option that grows with a need, and a job that meets it.
local function relief(need, name, tag, seconds)
  local node = job(name, tag, seconds, function(self) needs.meet(self, need) end)
  return { score = function(self) return needs.level(self, need) end, node }
end

local villager = wits.machine("villager", { think = 0.25, on = { hit = "dazed" } })

villager:state("calm", {
  when = { { sense.near("raider", 3), to = "fleeing" } },

  enter = function(self) self:set { speed = 2.2, color = "green" } end,

  -- An option that fails gives way to the next best: with every bed taken, the sleepy work on.
  tree = tree.utility {
    { score = function(self) return needs.level(self, "hunger") end, meal },
    relief("thirst", "drinking", "well", 2),
    relief("fatigue", "asleep", "bed", 6),
    relief("boredom", "chatting", "inn", 3),
    -- Work appeals more as the granary empties.
    {
      score = function(self) return 0.5 + 0.4 / (1 + self.world.data.grain / 4) end,
      tree.sequence { reap, store },
    },
    inertia = function(self) return self.world.params.inertia end,
  },
})

villager:state("fleeing", {
  when = { { sense.held(sense.no(sense.near("raider", 5)), 1), to = "calm" } },

  enter = function(self, raider)
    self:set { speed = 2.4, color = "yellow" }
    self:flee(raider)
  end,
})

-- An interrupt keeps the state that it suspends, with its order and its claims, for later.
villager:state("dazed", {
  interrupt = true,
  when = { { sense.after(1.5), to = wits.back } },
})

return villager
