-- What can be drawn of a machine: its states, and each of its trees, which would crowd them.
local merge_common_edges = require "wits.app.workbench.diagram.common_edges"
local new_diagram = require "wits.app.workbench.diagram.model"

---@class wits.Subject
---@field title string
---@field machine integer its position in the world
---@field state? integer the position of the state whose tree it is

local subjects = {}

---@param machines wits.KnownMachine[]
---@return wits.Subject[]
function subjects.list(machines)
  local list = {}
  for i, machine in ipairs(machines) do
    table.insert(list, { title = machine.name, machine = i })
    for position, state in ipairs(machine.states) do
      local title = state.tree and state.name .. " tree"
      if title then table.insert(list, { title = title, machine = i, state = position }) end
    end
  end
  return list
end

local function with(original, changes) return setmetatable(changes, { __index = original }) end

---Boxes get the `state` or the `node` that they stand for, and arrows the `edge`, as positions.
local function trace_back(frame)
  for _, item in ipairs(frame) do
    item.state = tonumber(item.id:match("^m1s(%d+)f?$"))
    trace_back(item)
  end
end

---@param machine wits.KnownMachine
---@return wits.DiagramFrame, wits.DiagramArrow[]
function subjects.states_of(machine)
  local states = {}
  for position, state in ipairs(machine.states) do
    states[position] = with(state, { tree = false })
  end
  local diagram = new_diagram { with(machine, { states = states }) }
  trace_back(diagram.frames[1])
  for _, arrow in ipairs(diagram.arrows) do
    arrow--[[@as table]].edge = arrow.id and tonumber(arrow.id:match("^m1e(%d+)"))
  end
  return diagram.frames[1], merge_common_edges(diagram.frames[1], diagram.arrows, machine)
end

---@param machine wits.KnownMachine
---@param position integer the state's
---@return wits.DiagramFrame, wits.DiagramArrow[]
function subjects.tree_of(machine, position)
  local state = with(machine.states[position], { children = {}, initial = {} })
  local alone = { states = { state }, children = { state.name }, initial = {}, edges = {} }
  local diagram = new_diagram { with(machine, alone) }
  local nodes, arrows, places = diagram.frames[1][2], diagram.arrows, {} ---@type table, table[]
  table.remove(nodes, 1) -- the state's own box, and the arrow from it
  table.remove(arrows, 1)
  for place, box in ipairs(nodes) do
    box.node, places[box.id], box.detail = place, place, box.label
    box.label = box.label:gsub("^score by .*", "score"):gsub(" function at %S+$", "")
  end
  for _, arrow in ipairs(arrows) do
    arrow.node, arrow.label = places[arrow.to], nil -- the layout keeps them in order
  end
  return nodes, arrows
end

return subjects
