-- Which states the specs entered and which edges they took, over every world that they made.
-- A machine is the same in any world if it has the same name, file and line.
local outline = require "wits.machine.outline"
local locations = require "wits.app.cli.locations"

---@alias wits.Mark { kind: "state"|"edge", where: string, text: string, hit: boolean? }

---@class wits.Covered
---@field name string
---@field where string
---@field on_disk? boolean whether its file was there when it was used
---@field marks wits.Mark[]
---@field by_key table<string, wits.Mark>

---@alias wits.Coverage table<string, wits.Covered>

local coverage = {}

---Finds or adds the mark of each state and edge of a machine.
---@param tally wits.Coverage
---@param machine wits.Outline
---@param folders string[] where its scripts are
---@return table<wits.StateOutline|wits.EdgeOutline, wits.Mark>
function coverage.marks(tally, machine, folders)
  local where = locations.resolve(machine.where, folders)
  local identity = where .. " " .. machine.name
  local covered = tally[identity] or { name = machine.name, where = where, marks = {}, by_key = {} }
  local marks, repeats = {}, {}
  local function add(item, kind, text)
    repeats[kind .. text] = (repeats[kind .. text] or 0) + 1
    local key = ("%d %s %s"):format(repeats[kind .. text], kind, text)
    if not covered.by_key[key] then
      covered.by_key[key] =
        { kind = kind, text = text, where = locations.resolve(item.where, folders) }
      table.insert(covered.marks, covered.by_key[key])
    end
    marks[item] = covered.by_key[key]
  end
  for _, state in ipairs(machine.states) do
    if not state.history then add(state, "state", state.name) end
  end
  for _, edge in ipairs(machine.edges) do
    add(edge, "edge", outline.describe_edge(edge))
  end
  tally[identity], covered.on_disk = covered, locations.exists(where)
  return marks
end

---@param tally wits.Coverage
---@param machine wits.Blueprint
---@param internals wits.Internals
---@return table<string|wits.Edge, wits.Mark> by a state's name, or by an edge
local function index(tally, machine, internals)
  local shape, edges = outline.of(machine)
  local marks, found =
    coverage.marks(tally, shape, internals.scene and internals.scene.folders or {}), {}
  for _, state in ipairs(shape.states) do
    found[state.name] = marks[state]
  end
  for position, edge in ipairs(edges) do
    found[edge] = marks[shape.edges[position]]
  end
  return found
end

---@param tally wits.Coverage
---@param internals wits.Internals
local function listen(tally, internals)
  local indexes = setmetatable({}, { __mode = "k" })
  local function hit(machine, key)
    local known = indexes[machine] and indexes[machine][key]
    if not known then indexes[machine] = index(tally, machine, internals) end -- new, or edited
    local mark = indexes[machine][key]
    if mark then mark.hit = true end
  end
  internals.tracer:set("coverage", function(record, edge, agent, machine)
    if edge then hit(machine, edge) end
    if not record.to then return end
    for _, leaf in ipairs(agent:exists() and agent:states() or { record.to }) do
      local state = machine.by_name[leaf]
      while state do
        hit(machine, state.name)
        state = machine.by_name[state.parent]
      end
    end
  end)
end

---Counts in every world made from now on. busted loads modules afresh for each spec file, but for
---those that it finds loaded.
---@return wits.Coverage
function coverage.start()
  require "wits" -- all of it, lest busted's path supply the rest from another copy
  require "wits.map"
  local tally, worlds, scenes = {}, require "wits.world", require "wits.scene"
  local new, load = worlds.new, scenes.load
  rawset(worlds, "new", function(...)
    local world = new(...)
    listen(tally, worlds.internals(world))
    return world
  end)
  rawset(scenes, "load", function(...)
    local world = load(...)
    local internals = worlds.internals(world)
    for _, machine in ipairs(internals.scene.machines) do
      index(tally, machine, internals)
    end
    return world
  end)
  return tally
end

return coverage
