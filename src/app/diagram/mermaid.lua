-- Machines as a Mermaid flowchart. Its state diagrams allow no edge from one nest to another.
local figure_of = require "wits.app.diagram.figure"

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
  return ('"%s"'):format(coded == "" and " " or coded)
end

---@param lines string[]
---@param frame wits.FigureFrame
---@param indent string
local function write_frame(lines, frame, indent)
  table.insert(lines, ("%ssubgraph %s [%s]"):format(indent, frame.id, quoted(frame.label)))
  for _, item in ipairs(frame) do
    if item.shape then ---@cast item wits.FigureBox
      table.insert(
        lines,
        indent .. "  " .. item.id .. SHAPES[item.shape]:format(quoted(item.label))
      )
      if item.missed then
        table.insert(lines, ("%s  style %s %s"):format(indent, item.id, MISSED))
      end
    else ---@cast item wits.FigureFrame
      write_frame(lines, item, indent .. "  ")
    end
  end
  table.insert(lines, indent .. "end")
end

---@param machines wits.Outline[]
---@param missed? table<table, boolean> the states and edges to colour
---@return string
return function(machines, missed)
  local figure, lines = figure_of(machines, missed), { "flowchart TB" }
  for _, frame in ipairs(figure.frames) do
    write_frame(lines, frame, "  ")
  end
  for position, arrow in ipairs(figure.arrows) do
    local label = arrow.label and ("|%s|"):format(quoted(arrow.label)) or ""
    table.insert(lines, ("  %s %s%s %s"):format(arrow.from, KINDS[arrow.kind], label, arrow.to))
    if arrow.missed then table.insert(lines, ("  linkStyle %d %s"):format(position - 1, MISSED)) end
  end
  return table.concat(lines, "\n") .. "\n"
end
