-- An author's script, which annotations_spec.lua has type-checked. The string no marks a mistake.
local wits = require "wits"
local sense, tree = wits.sense, wits.tree
local m = wits.machine("m", {
  on = { a = { guard = function(self) self:move("no", 0) end } },
  when = { { function(self) self:move("no", 0) end, to = "a" } },
})
---@class wits.Agent
---@field shout fun(self: wits.Agent, words: string)
m:state("own", {
  enter = function(self)
    self:seeek("no")
    self.world:spwan("no")
    self:shout("declared")
    self.on_hit(3)
    self.inventory:add(self.quarry.loot[1])
  end,
})
m:state("a", {
  enter = function(self) self:move("no", 0) end,
  exit = function(self) self:move("no", 0) end,
  stay = function(self) self:move("no", 0) end,
  reason = function(self) self:move("no", 0) end,
  act = function(self) self.world:step("no") end,
  run = function(self) self:wait("no") end,
  on = {
    plain = "a",
    a = { to = "a", guard = function(self) self:move("no", 0) end },
    b = { action = function(self) self:move("no", 0) end },
    ["c d"] = { action = function(self) self:move("no", 0) end },
    e = {
      { to = "a", guard = function(self) self:move("no", 0) end },
      { action = function(self) self:move("no", 0) end },
    },
  },
  when = {
    { function(self) self:move("no", 0) end, to = "a" },
    { sense.arrived(), guard = function(self) self:move("no", 0) end },
    { action = function(self) self:move("no", 0) end },
  },
})
m:add_transition("a", "f", { guard = function(self) self:move("no", 0) end })
m:add_transition("a", "g", { { guard = function(self) self:move("no", 0) end } })
sense.near("t", 1, function(other) other:move("no", 0) end)
sense.near("t", 1, function(_, self) self:move("no", 0) end)
sense.near("t", function(self) return self:move("no", 0) or 1 end)
sense.sees("t", 1, function(self) return self:move("no", 0) or 1 end)
sense.touching("t", function(other) other:move("no", 0) end)
sense.after(function(self) return self:move("no", 0) or 1 end)
sense.held(function(self) self:move("no", 0) end, 1)
sense.no(function(self) self:move("no", 0) end)
sense.any(function(self) self:move("no", 0) end)
sense.all(sense.arrived(), function(self) self:move("no", 0) end)
tree.action(function(self) self:wait("no") end)
tree.action("named", function(self) self:wait("no") end)
tree.condition(function(self) self:move("no", 0) end)
tree.during(function(self) self:move("no", 0) end, tree.wait(1))
tree.wait(function(self) return self:move("no", 0) or 1 end)
tree.loop(function(self) return self:move("no", 0) or 1 end, tree.wait(1))
tree.utility { { score = function(self) return self:move("no", 0) or 1 end, tree.wait(1) } }
tree.utility { inertia = function(self) return self:move("no", 0) or 1 end }
wits.world { on_transition = function(agent) agent:move("no", 0) end }
wits.world { on_fault = function(fault) fault.agent:move("no", 0) end }
wits.world():run_until(function(world) world:step("no") end, 1)
wits.world():nearest(0, 0, "t", 1, function(other) other:move("no", 0) end)
m:state("sound", {
  on = { ping = {}, back = wits.back, both = { to = { "a", "b" } } },
  enter = function(self, player)
    self.hp, self.route = 3, { { 0, 0 }, { x = 1, y = 1 } }
    self.hp = self.hp - player.damage
    self.world.data.score = self.world.params.bonus + self.never_assigned
    self:follow(self.route, { loop = true })
    self:seek(1, 2, { within = 1 })
    self:seek { 1, 2 }
    self:go_to(1, 2)
    self:face(1)
    self[1] = self[self]
    self.q:anything()
    self.count = (self.count or 0) + 1
    self:face(1, 2)
    self:set { speed = self.world:random() * self.world:random(3), color = { 1, 0, 0 } }
    self:nearest("t", 1, function(other) other:move("no", 0) end)
    self:within("t", 1, function(_, me) me:move("no", 0) end)
  end,
  run = function(self)
    self:await(function(me) me:move("no", 0) end)
    self:await("ping", 1)
    return "ping"
  end,
  reason = function(self)
    local player = self:nearest("player", 5)
    if player then return "ping", player end
  end,
  tree = tree.loop(tree.sequence { tree.action(function() return false end) }),
})
---@type wits.Scene
return {
  world = { on_transition = function(agent) agent:move("no", 0) end },
  setup = function(world) world:step("no") end,
  update = function(world)
    world:find("player"):move(world:arrows())
    local way, length = world:path(0, 0, 1, 1)
    if way and length < 7 then world:find("guard"):follow(way) end
    for _, object in ipairs(world.map.objects) do
      world:spawn({ brain = m, x = object.x }):seek(object)
    end
  end,
  draw = function(_, g) g:circle("no", 0, 1) end,
  report = function(world) return { ticks = world:random("no") } end,
}
