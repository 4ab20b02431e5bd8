-- A scene that keeps every kind of value, and lets each decide what happens next.
local Item = require "items"
local brains = require "brains"
local rare = require "rare"
local wits = require "wits"

local KINDS = { "guard", "worker", "thief" }
local LUCK = math.random(1000)
local queue = { "first" }
_G.total = 0

local function note(world, number) world.data.sum = (world.data.sum * 31 + number) % 1000003 end

local function spawn(world, kind)
  return world:spawn {
    brain = kind,
    name = kind == "guard" and "guard " .. math.random(99) or nil,
    tags = { type(kind) == "string" and kind or "drifter" },
    x = math.random(20) - 0.5,
    y = math.random(2) - 0.5,
    speed = world.params.speed,
    radius = 0.3,
    avoid = math.random(2) == 1 and "push" or "steer",
  }
end

local function anyone(world)
  local agents = world:agents()
  return agents[math.random(#agents)]
end

local HAPPENINGS = {
  function(world)
    local agent = anyone(world)
    world.data.gone[agent] = { at = world:time(), friend = anyone(world) }
    agent:despawn()
    spawn(world, KINDS[math.random(3)])
  end,
  function(world)
    for agent, fate in pairs(world.data.gone) do
      note(world, #tostring(agent) + (fate.friend:exists() and 1 or 0))
    end
  end,
  function(world) world:noise(math.random(20), math.random(12), 8, { source = anyone(world) }) end,
  function(world) world:broadcast("alarm", nil, "guard") end,
  function(world) world:set_wall(10.5, 7.5, not world:is_wall(10.5, 7.5)) end,
  function(world) world:set_terrain(math.random(20) - 0.5, 10.5, "mud") end,
  function(world)
    local data = world.data
    if data.link then data.link:remove() end
    data.link = world:link({ 0.5, math.random(6) }, { 18.5, math.random(11) }, { length = 2 })
  end,
  function(world)
    local data = world.data
    note(world, math.floor(data.field:at(3.5, 3.5) or 0))
    data.field = world:distances(math.random(5), math.random(5), 6)
  end,
  function(world) -- objects as keys go in order of creation
    local items = world.data.items
    table.insert(items, math.random(#items + 1), Item.new(math.random(3)))
    local set = {}
    for _, item in ipairs(items) do
      set[item] = true
    end
    for item in pairs(set) do
      note(world, item:worth())
    end
  end,
  function(world) -- `next` visits a large table in the order of its past
    local data = world.data
    for _ = 1, 4 do
      data.large["k" .. math.random(90)] = math.random(3) > 1 or nil
    end
    for key in next, data.large do
      note(world, tonumber(key:sub(2)))
    end
  end,
  function(world)
    local items = world.data.items
    world.data.shown = tostring(items[math.random(#items)]) .. tostring {} .. tostring(Item.new)
  end,
  function(world)
    _G.total = _G.total + LUCK
    table.insert(queue, math.random(9))
    note(world, _G.total + #queue + #tostring(table.remove(queue, math.random(2))))
  end,
  function(world) note(world, require "late"()) end,
  function(world)
    world.map.properties.visits = (world.map.properties.visits or 0) + 1
    world.params.speed = 1 + math.random(3)
    note(world, world.map.properties.visits)
  end,
  function(world)
    local thief = world.data.thief
    if thief.is_edited then
      thief:remove_state "hide"
    else
      thief:state(
        "hide",
        { enter = brains.count, when = { { wits.sense.after(0.3), to = "sneak" } } }
      )
      thief:add_transition("sneak", "hush", "hide")
      world:broadcast("hush", { world = world }, "thief")
    end
    thief.is_edited = not thief.is_edited
  end,
  function(world)
    local drifter = wits.machine "drifter"
    drifter:state(
      "drift",
      { tree = wits.tree.sequence { world.data.pause, wits.tree.action(brains.roam) } }
    )
    spawn(world, drifter)
    anyone(world):despawn()
  end,
}

return {
  params = { agents = 12, speed = 2, rare_at = math.huge, limits = { most = 1 } },
  world = { map = "level.map", terrain = { mud = { cost = 3 } } },
  setup = function(world)
    local data = world.data
    data.sum, data.gone, data.large, data.items = 0, {}, {}, { Item.new(1) }
    data.field, data.thief, data.pause = world:distances(1, 1, 5), brains.thief, wits.tree.wait(0.4)
    data.rare = rare
    data.itself, data.numbers =
      data, { 1, 1.0, -0.0, 0.1, math.mininteger, math.huge, [2.5] = false }
    for number = 1, 60 do
      data.large["k" .. number] = true
    end
    for number = 1, world.params.agents do
      spawn(world, KINDS[number % 3 + 1])
    end
  end,
  update = function(world)
    if world:key_pressed "e" or world:key_down "w" or world:pointer() then note(world, 1) end
    if world:ticks() == world.params.rare_at then rare.add(world) end
    if world:ticks() >= world.params.rare_at then return end
    if math.random(3) == 1 then HAPPENINGS[math.random(#HAPPENINGS)](world) end
  end,
}
