-- Machines in Graphviz's DOT language.
local new_diagram = require "wits.app.workbench.diagram.model"

local PREAMBLE = [[
digraph wits {
  graph [fontname="Helvetica", fontsize=16, labeljust=l, color="#9aa5b1", newrank=true]
  node [fontname="Helvetica", fontsize=13, shape=box, style="rounded,filled", fillcolor="#e8f0fb"]
  edge [fontname="Helvetica", fontsize=10, color="#52606d"]
]]

local SHAPES = {
  parent = 'fillcolor="#c9dcf5"',
  interrupt = "peripheries=2",
  history = "shape=ellipse, style=dashed",
  start = "shape=point, width=0.15, fillcolor=black",
  note = 'shape=plaintext, style=""',
  branch = 'style=filled, fillcolor="#f0f0f0", fontsize=11, height=0.3',
  leaf = 'fillcolor="#e6f5e6", fontsize=11, height=0.3',
}
local KINDS = {
  handler = "style=dashed",
  initial = "style=dotted, arrowhead=vee, weight=4",
  branch = "arrowhead=none, weight=8",
}
local MISSED = 'color="#d62828", fontcolor="#d62828", penwidth=2'

-- Graphviz reads entities in any label, and backslashes as commands.
local ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\", ["\n"] = "\\n", ["&"] = "&amp;" }

local function quoted(text) return '"' .. text:gsub('["\\\n&]', ESCAPES) .. '"' end

---@param item wits.DiagramBox|wits.DiagramArrow
---@param style string?
local function attributes(item, style)
  local list = {}
  list[#list + 1] = item.label and "label=" .. quoted(item.label)
  list[#list + 1] = item.id and "id=" .. item.id
  list[#list + 1] = item.where and "tooltip=" .. quoted(item.where)
  list[#list + 1] = style
  list[#list + 1] = item.missed and MISSED or nil
  return table.concat(list, ", ")
end

---@param lines string[]
---@param frame wits.DiagramFrame
---@param indent string
local function write_frame(lines, frame, indent)
  local style = frame.dashed and '"rounded,dashed"' or "rounded"
  table.insert(lines, ("%ssubgraph cluster_%s {"):format(indent, frame.id))
  table.insert(lines, ("%s  graph [label=%s, style=%s]"):format(indent, quoted(frame.label), style))
  for _, item in ipairs(frame) do
    if item.shape then ---@cast item wits.DiagramBox
      local line = ("%s  %s [%s]"):format(indent, item.id, attributes(item, SHAPES[item.shape]))
      table.insert(lines, line)
    else ---@cast item wits.DiagramFrame
      write_frame(lines, item, indent .. "  ")
    end
  end
  table.insert(lines, indent .. "}")
end

---A state's node is "m1s2", by the places of the machine and the state, and an edge's id "m1e3".
---@param machines wits.Outline[]
---@param missed? table<table, boolean> the states and edges to colour
---@return string
return function(machines, missed)
  local diagram, lines = new_diagram(machines, missed), {}
  for _, frame in ipairs(diagram.frames) do
    write_frame(lines, frame, "  ")
  end
  for _, arrow in ipairs(diagram.arrows) do
    local line = ("  %s -> %s [%s]"):format(
      arrow.from,
      arrow.to,
      attributes(arrow, KINDS[arrow.kind])
    )
    table.insert(lines, line)
  end
  table.insert(lines, "}\n")
  return PREAMBLE .. table.concat(lines, "\n")
end
