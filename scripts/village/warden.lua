-- The warden is one behaviour tree. `priority` tries the earlier branches again at every think.
local places = require "places"
local wits = require "wits"

local sense, tree = wits.sense, wits.tree

---@async
---@param self wits.Agent
---@param raider wits.Agent
local function stun(self, raider)
  self:stop()
  raider:fire("stun")
  self:wait(1)
end

---@async
---@param self wits.Agent
---@param raider wits.Agent
local function chase(self, raider)
  self:pursue(raider, { within = 1.4 })
  self:wait(math.huge) -- until `during` or an earlier branch ends it
end

---@async
---@param self wits.Agent
local function patrol(self)
  self:follow(places.round, { loop = true })
  self:wait(math.huge)
end

local warden = wits.machine("warden", { think = 0.1 })

warden:state("duty", {
  tree = tree.priority {
    tree.cooldown(3, tree.during(sense.near("raider", 1.6), tree.action("stun", stun))),
    tree.during(sense.sees("raider", 12), tree.action("chase", chase)),
    tree.action("patrol", patrol),
  },
})

return warden
