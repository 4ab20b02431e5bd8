-- What a diagram shows, whatever its format: boxes, frames round them, and arrows.
-- A state with states inside is a box in a frame, so every arrow joins two boxes.
local outline = require "wits.machine.outline"
local unicode = require "wits.app.cli.unicode"

local LONGEST_LABEL = 200 -- characters

---@alias wits.DiagramShape "state"|"parent"|"interrupt"|"history"|"start"|"note"|"branch"|"leaf"

---@class wits.DiagramBox
---@field id string like "m1s2": the second state of the first machine
---@field shape wits.DiagramShape
---@field label string
---@field where? string
---@field missed? boolean

---@class wits.DiagramFrame
---@field id string
---@field label string
---@field dashed? boolean
---@field [integer] wits.DiagramBox|wits.DiagramFrame

---@class wits.DiagramArrow
---@field id? string like "m1e3": the third edge of the first machine
---@field from string
---@field to string
---@field kind "edge"|"handler"|"initial"|"branch"
---@field label? string
---@field where? string
---@field missed? boolean

---@class wits.Diagram
---@field frames wits.DiagramFrame[] one for each machine
---@field arrows wits.DiagramArrow[]

---@class wits.DiagramBuilder
---@field machine wits.Outline
---@field id string
---@field ids table<string, string> by state
---@field states table<string, wits.StateOutline>
---@field missed table<table, boolean>
---@field arrows wits.DiagramArrow[]
local Builder = {}
Builder.__index = Builder

---@param text string
---@return string label valid UTF-8, with no control character but the line feed
local function legible(text)
  text = unicode.printable(text, "\u{FFFD}"):gsub("\t", "\u{FFFD}")
  if utf8.len(text) <= LONGEST_LABEL then return text end
  return text:sub(1, utf8.offset(text, LONGEST_LABEL) - 1) .. "…"
end

---@param from string
---@param names string[]
function Builder:add_initial(from, names)
  for _, name in ipairs(names) do
    table.insert(self.arrows, { from = from, to = self.ids[name], kind = "initial" })
  end
end

---@param frame wits.DiagramFrame
---@param node wits.NodeOutline
---@param parent string
---@param rank? string its place among its siblings, whose order a layout may not keep
function Builder:add_tree(frame, node, parent, rank)
  local id = ("%sn%d"):format(frame.id, #frame + 1)
  local shape = node[1] and "branch" or "leaf"
  table.insert(
    frame,
    { id = id, shape = shape, label = legible(node.label), missed = self.missed[node] }
  )
  table.insert(self.arrows, { from = parent, to = id, kind = "branch", label = rank })
  for position, child in ipairs(node) do
    self:add_tree(frame, child, id, node[2] and tostring(position))
  end
end

---@param state wits.StateOutline
---@return wits.DiagramBox
function Builder:box_of(state)
  local remark = state.history and state.history .. " history"
    or state.interrupt and "interrupt"
    or state.parallel and "parallel"
  return {
    id = self.ids[state.name],
    shape = state.history and "history"
      or state.interrupt and "interrupt"
      or state.children[1] and "parent"
      or "state",
    label = legible(state.name) .. (remark and ("\n(%s)"):format(remark) or ""),
    where = legible(state.where),
    missed = self.missed[state],
  }
end

---@param state wits.StateOutline
---@return wits.DiagramBox|wits.DiagramFrame
function Builder:shape_of(state)
  local box = self:box_of(state)
  self:add_initial(box.id, state.parallel and state.children or state.initial)
  if not (state.children[1] or state.tree) then return box end
  local frame = { box, id = box.id .. "f", label = "", dashed = state.parallel }
  if state.tree then self:add_tree(frame, state.tree, box.id) end
  for _, name in ipairs(state.children) do
    table.insert(frame, self:shape_of(self.states[name]))
  end
  return frame
end

---@param frame wits.DiagramFrame the machine's
function Builder:add_edges(frame)
  local notes = {}
  local function note(label)
    if not notes[label] then
      notes[label] = self.id .. label:match "%a+"
      table.insert(frame, { id = notes[label], shape = "note", label = label })
    end
    return notes[label]
  end
  for position, edge in ipairs(self.machine.edges) do
    local from = self.ids[edge.from] or note "any state"
    for branch = 1, math.max(#edge.to, 1) do
      table.insert(self.arrows, {
        id = ("%se%d"):format(self.id, position) .. (branch > 1 and "_" .. branch or ""),
        from = from,
        to = self.ids[edge.to[branch]] or edge.back and note "back" or from,
        kind = (edge.to[1] or edge.back) and "edge" or "handler",
        label = legible(edge.label),
        where = legible(edge.where),
        missed = self.missed[edge],
      })
    end
  end
end

---@return wits.DiagramFrame
function Builder:build()
  local machine, start = self.machine, self.id .. "start"
  for position, state in ipairs(machine.states) do
    self.ids[state.name] = ("%ss%d"):format(self.id, position)
  end
  local frame = { id = self.id, label = legible(machine.name) }
  for _, perception in ipairs(machine.perceptions) do
    frame.label = frame.label .. "\n" .. legible(perception)
  end
  frame[1] = { id = start, shape = "start", label = "" }
  self:add_initial(start, machine.initial)
  for _, name in ipairs(machine.children) do
    table.insert(frame, self:shape_of(self.states[name]))
  end
  self:add_edges(frame)
  return frame
end

---@param machines wits.Outline[]
---@param missed? table<table, boolean> the states, edges and actions to mark
---@return wits.Diagram
return function(machines, missed)
  local diagram = { frames = {}, arrows = {} }
  for position, machine in ipairs(machines) do
    diagram.frames[position] = setmetatable({
      machine = machine,
      id = "m" .. position,
      ids = {},
      states = outline.by_name(machine),
      missed = missed or {},
      arrows = diagram.arrows,
    }, Builder):build()
  end
  return diagram
end
