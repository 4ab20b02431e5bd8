-- Agents who plan afresh in every tick, since the plan is aborted as soon as its first step waits.
local wits = require "wits"
local tree = wits.tree

local NOTHING = {}

-- A meal takes nine of these twelve steps, and there are two ways to most of what it needs.
local function dinner()
  local wait = tree.wait(1)
  return tree.plan {
    goal = { fed = true },
    facts = function() return NOTHING end,
    { gives = { axe = true }, cost = 2, wait },
    { needs = { axe = true }, gives = { wood = true }, cost = 2, wait },
    { gives = { wood = true }, cost = 8, wait },
    { needs = { wood = true }, gives = { wood = false, fire = true }, wait },
    { gives = { crop = true }, cost = 4, wait },
    { needs = { crop = true }, gives = { crop = false, flour = true }, cost = 2, wait },
    { needs = { wood = true }, gives = { wood = false, coin = true }, cost = 5, wait },
    { needs = { coin = true }, gives = { coin = false, flour = true }, wait },
    { gives = { water = true }, cost = 2, wait },
    { needs = { flour = true, water = true }, gives = { flour = false, dough = true }, wait },
    { needs = { dough = true, fire = true }, gives = { dough = false, bread = true }, wait },
    { needs = { bread = true }, gives = { bread = false, fed = true }, wait },
  }
end

return {
  params = { agents = 1000 },
  setup = function(world)
    local cook = wits.machine("cook")
    local abort = tree.invert(tree.wait(0))
    cook:state("plan", { tree = tree.parallel { dinner(), abort } })
    for _ = 1, world.params.agents do
      world:spawn { brain = cook }
    end
  end,
}
