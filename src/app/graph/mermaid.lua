-- Machines as a Mermaid flowchart. Its state diagrams allow no edge from one nest to another.
local new_diagram = require "wits.app.workbench.diagram.model"

local SHAPES = {
  state = "(%s)",
  parent = "(%s)",
  interrupt = "[[%s]]",
  history = "((%s))",
  start = "((%s))",
  note = ">%s]",
  branch = "[%s]",
  leaf = "([%s])",
}
local KINDS = { edge = "-->", handler = "-.->", initial = "-.->", branch = "---" }
local MISSED = "stroke:#d62828,stroke-width:2px,color:#d62828"

---A label may be read as HTML, Markdown or a directive, so punctuation goes as character codes.
local function quoted(text)
  local coded = text:gsub("()([^%w ,()\128-\255])", function(position, character)
    if character == "\n" then return "<br>" end
    local inside_word = position > 1 and text:find("^%w[_.]%w", position - 1)
    return inside_word and character or ("#%d;"):format(character:byte())
  end)
  coded = coded:gsub("d(irection%W+[TBLR])", "#100;%1") -- "direction LR" is obeyed even in quotes
  return ('"%s"'):format(coded == "" and " " or coded)
end

---@param lines string[]
---@param frame wits.DiagramFrame
---@param indent string
local function write_frame(lines, frame, indent)
  table.insert(lines, ("%ssubgraph %s [%s]"):format(indent, frame.id, quoted(frame.label)))
  -- No arrow leaves a machine's frame, so Mermaid 11 would lay it on its side.
  if indent == "  " then table.insert(lines, "    direction TB") end
  for _, item in ipairs(frame) do
    if item.shape then ---@cast item wits.DiagramBox
      table.insert(
        lines,
        indent .. "  " .. item.id .. SHAPES[item.shape]:format(quoted(item.label))
      )
      if item.missed then
        table.insert(lines, ("%s  style %s %s"):format(indent, item.id, MISSED))
      end
    else ---@cast item wits.DiagramFrame
      write_frame(lines, item, indent .. "  ")
    end
  end
  table.insert(lines, indent .. "end")
end

---@param loops wits.DiagramArrow[] of one box
---@return wits.DiagramArrow arrow with a line for each, which says what its look does not
local function joined(loops)
  local arrow, lines = { from = loops[1].from, to = loops[1].to, kind = "handler" }, {}
  for _, loop in ipairs(loops) do
    arrow.kind, arrow.missed =
      loop.kind == "edge" and "edge" or arrow.kind, arrow.missed or loop.missed
  end
  for position, loop in ipairs(loops) do
    local stays = loop.kind ~= arrow.kind and " (stays)" or ""
    lines[position] = loop.label .. stays .. (arrow.missed and not loop.missed and " (taken)" or "")
  end
  arrow.label = table.concat(lines, "\n")
  return arrow
end

---Mermaid 11 draws only the last of the arrows from a box to itself.
---@param arrows wits.DiagramArrow[]
---@return wits.DiagramArrow[]
local function with_loops_joined(arrows)
  local result, loops_of = {}, {}
  for _, arrow in ipairs(arrows) do
    if arrow.from == arrow.to then
      loops_of[arrow.from] = loops_of[arrow.from] or {}
      table.insert(loops_of[arrow.from], arrow)
    end
  end
  for _, arrow in ipairs(arrows) do
    local loops = arrow.from == arrow.to and loops_of[arrow.from]
    if not loops or loops[1] == arrow then
      table.insert(result, loops and joined(loops) or arrow)
    end
  end
  return result
end

---@param machines wits.Outline[]
---@param missed? table<table, boolean> the states and edges to colour
---@return string
return function(machines, missed)
  local diagram, lines = new_diagram(machines, missed), { "flowchart TB" }
  for _, frame in ipairs(diagram.frames) do
    write_frame(lines, frame, "  ")
  end
  for position, arrow in ipairs(with_loops_joined(diagram.arrows)) do
    local label = arrow.label and ("|%s|"):format(quoted(arrow.label)) or ""
    table.insert(lines, ("  %s %s%s %s"):format(arrow.from, KINDS[arrow.kind], label, arrow.to))
    if arrow.missed then table.insert(lines, ("  linkStyle %d %s"):format(position - 1, MISSED)) end
  end
  return table.concat(lines, "\n") .. "\n"
end
