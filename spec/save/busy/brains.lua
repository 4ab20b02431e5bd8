-- Machines that use every feature, and never wait inside a coroutine.
local Item = require "items"
local wits = require "wits"
local sense, tree = wits.sense, wits.tree

local function roam(self)
  self:go_to(math.random(20) - 0.5, math.random(12) - 0.5, { partial = true })
end

local function count(self, finding)
  self.counted = (self.counted or 0) + 1
  self.found = finding
end

local guard = wits.machine("guard", {
  think = 0.05,
  perception = { tag = "thief", range = 7, fov = 3, notice = 0.2, forget = 2 },
  on = {
    alarm = "startled",
    gift = { action = function(self, gift) self.gift = gift.item:worth() end },
  },
})
guard:state("duty", { when = { { sense.aware(0.8), to = "chase" } } })
guard:state("resume", { parent = "duty", history = "deep" })
guard:state("walk", {
  parent = "duty",
  enter = roam,
  when = { { sense.any(sense.arrived(), sense.after(0.5, 1.5)), to = "rest" } },
})
guard:state("rest", {
  parent = "duty",
  enter = function(self)
    self:stop()
    if self.timer then self.cancelled = self.timer:cancel() end
    self.timer = self:fire_after(math.random() * 2, "gift", { item = Item.new(math.random(3)) })
  end,
  when = { { sense.after(0.3), to = "walk" } },
})
guard:state("chase", {
  enter = function(self, memory)
    self.memory = memory
    if memory.agent and memory.agent:exists() then self:pursue(memory.agent) end
  end,
  when = {
    { sense.held(sense.no(sense.sees("thief", 7)), 0.3), to = "resume" },
    { sense.after(1), to = "resume" },
  },
})
guard:state("startled", { interrupt = true, when = { { sense.after(0.2), to = wits.back } } })

local function spot(self) return wits.pick(self, { range = 4, min = 2 }) end

local worker = wits.machine "worker"
worker:state("both", { parallel = true })
worker:state("hands", {
  parent = "both",
  tree = tree.utility {
    inertia = 0.1,
    {
      score = function(self) return self.world:time() % 3 end,
      tree.plan {
        goal = { fed = true },
        facts = function(self) return { has_food = self.food, fed = false } end,
        {
          gives = { has_food = true },
          tree.claim(
            "shop",
            2,
            tree.sequence {
              tree.wait(0.2),
              tree.action(function(self) self.food = true end),
            }
          ),
        },
        {
          needs = { has_food = true },
          gives = { fed = true },
          tree.sequence {
            tree.wait(0.1),
            tree.action(function(self) self.food = nil end),
          },
        },
      },
    },
    {
      score = function() return 1.5 end,
      tree.priority {
        tree.cooldown(
          0.7,
          tree.during(sense.near("guard", 4), tree.sequence { tree.wait(0.15), tree.action(count) })
        ),
        tree.timeout(
          0.6,
          tree.claim(spot, tree.loop(3, tree.random { tree.wait(0.1), tree.wait(0.3) }))
        ),
        tree.parallel { tree.action(roam), tree.wait(function() return math.random() / 2 end) },
      },
    },
  },
})
worker:state("mind", {
  parent = "both",
  stay = function(self)
    if math.random(20) > 1 then return end
    if self.claim then self.released = self.claim:release() end
    self.claim = wits.claim(self, "bench", 2)
  end,
})

local thief = wits.machine "thief"
thief:state("sneak", {
  enter = roam,
  when = { { sense.touching "guard", to = "run" }, { sense.after(1), to = "sneak" } },
})
thief:state("run", {
  enter = function(self, other) self:flee(other) end,
  when = { { sense.after(0.4), to = "sneak" } },
})

return { thief = thief, roam = roam, count = count }
