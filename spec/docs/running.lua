-- What the running API offers, found by looking at it. Each list is a table keyed by name.
local canvas = require "wits.debug.canvas"
local core = require "wits.core"
local fixtures = require "spec.docs.fixtures"
local misuse = require "wits.misuse"
local namespaces = require "luassert.namespaces"
local new_folder = require "spec.support.folder"
local tablex = require "pl.tablex"
local wits = require "wits"
require "wits.assert"

local UNKNOWN = "@@@@@@@@"

local function members(object)
  local metatable = debug.getmetatable(object) or {}
  local own = type(object) == "table" and object or {}
  return tablex.union(own, type(metatable.__index) == "table" and metatable.__index or {})
end

--- The names that `use` compares an unknown one with. C's checks list them in their message.
local function choices(use)
  local unknown, known = core.unknown, nil
  function core.unknown(what, name, names)
    known = tablex.filter(names, function(each) return type(each) == "string" end)
    return unknown(what, name, names)
  end
  misuse.unknown = core.unknown
  local accepted, message = pcall(use, UNKNOWN)
  core.unknown, misuse.unknown = unknown, unknown
  assert(not accepted, "an unknown name is accepted")
  local listed = message:match "%(try (.*)%)"
  assert(known or listed, message)
  local names = tablex.makeset(known or {})
  for name in (listed or ""):gsub(" or ", " "):gmatch "[%w_]+" do
    names[name] = true
  end
  return tablex.map(function() return true end, names)
end

local function keys(use)
  return choices(function(unknown) use { [unknown] = 1 } end)
end

local function with_g(use)
  return function(...)
    local arguments = { ... }
    canvas.record(function(g) use(g, table.unpack(arguments)) end)
  end
end

local folder = new_folder { ["map.tmx"] = fixtures.map }
local fault, g
local world = wits.world { map = folder:file "map.tmx", on_fault = function(f) fault = f end }
local machine = wits.machine "machine"
machine:state("first", { on = { go = "second" } })
machine:state("second", { stay = error })
local agent = world:spawn { name = "agent", brain = machine }
agent:fire "go"
world:step()
world:tell { agent = world:spawn(), x = 0, y = 0 }
canvas.record(function(given) g = given end)

local function load_scene(options)
  folder:write("main.lua", ("return { [%q] = 1 }"):format(next(options)))
  wits.load(folder.path)
end

local assertions = {}
for name, assertion in pairs(namespaces.assertion) do
  if tostring(assertion.positive_message):find "wits" then assertions[name] = true end
end

local running = {
  wits = wits,
  sense = wits.sense,
  tree = wits.tree,
  machine = members(machine),
  world = members(world),
  agent = members(agent),
  timer = members(agent:fire_after(1, "go")),
  link = members(world:link({ 0, 0 }, { 1, 1 })),
  field = members(world:distances(0, 0, 1)),
  claim = members(wits.claim(world:spawn(), "name")),
  g = members(g),
  map = members(world.map),
  layer = members(world.map.layers[1]),
  assert = assertions,

  fault = fault,
  memory = wits.memories(agent)[1],
  transition = agent:history()[1],
  object = tablex.union(table.unpack(world.map.objects)),

  machine_options = keys(function(options) wits.machine("other", options) end),
  state = keys(function(spec) machine:state("other", spec) end),
  edge = keys(function(edge) machine:state("other", { on = { go = edge } }) end),
  rule = keys(function(rule) machine:state("other", { when = { rule } }) end),
  options = keys(wits.tree.utility),
  option = keys(function(option) wits.tree.utility { option } end),
  plan = keys(wits.tree.plan),
  step = keys(function(step) wits.tree.plan { step, goal = {}, facts = error } end),
  scene = keys(load_scene),
  world_options = keys(wits.world),
  load_options = keys(function(options) wits.load(folder.path, options) end),
  limits = keys(function(limits) wits.world { limits = limits } end),
  terrain = keys(function(settings) wits.world { terrain = { mud = settings } } end),
  link_options = keys(function(options) world:link({ 0, 0 }, { 1, 1 }, options) end),
  path_options = keys(function(options) world:path(0, 0, 1, 1, options) end),
  distances_options = keys(function(options) world:distances(0, 0, 1, options) end),
  perception = keys(function(options) wits.machine("other", { perception = options }) end),
  pick_options = keys(function(options) wits.pick(agent, options) end),
  noise_options = keys(function(options) world:noise(0, 0, 1, options) end),
  spawn = keys(function(options) world:spawn(options) end),
  set = keys(function(settings) agent:set(settings) end),
  follow = keys(function(options) agent:follow({ { 1, 1 } }, options) end),
  flock = keys(function(weights) agent:flock("tag", 1, weights) end),
  shape_style = keys(with_g(function(pen, style) pen:circle(0, 0, 1, style) end)),
  text_style = keys(with_g(function(pen, style) pen:text(0, 0, "", style) end)),
  hud_style = keys(with_g(function(pen, style) pen:hud("", style) end)),

  get = choices(function(name) agent:get(name) end),
  colors = choices(function(name) agent:set { color = name } end),
  places = choices(with_g(function(pen, name) pen:hud("", { at = name }) end)),
}

for _, order in ipairs { "seek", "pursue", "go_to" } do
  running[order] = keys(function(options) agent[order](agent, agent, options) end)
end

folder:remove()
return running
