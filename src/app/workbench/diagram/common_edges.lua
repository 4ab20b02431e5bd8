-- Draws once an edge that nearly every state has, from a note that says which states.
local outline = require "wits.machine.outline"

local FEWEST_COPIES, LEAST_SHARE, MOST_NAMED = 3, 0.75, 3

---@param arrows table[] each with its `edge`
---@param machine wits.Outline
---@return table[][] groups of arrows that differ only in the state that they leave
local function group_copies(arrows, machine)
  local groups, by_key = {}, {}
  for _, arrow in ipairs(arrows) do
    local edge = machine.edges[arrow.edge]
    if edge and edge.from and not edge.to[2] then
      local key = (arrow.kind == "handler" and "" or arrow.to) .. " " .. edge.label
      if not by_key[key] then
        by_key[key] = {}
        table.insert(groups, by_key[key])
      end
      table.insert(by_key[key], arrow)
    end
  end
  return groups
end

---@param copies table[]
---@param machine wits.Outline
---@return string? sources such as "any state but idle", or nil if too few have the edge
local function describe_sources(copies, machine)
  local by_name, has_edge = outline.by_name(machine), {}
  for _, arrow in ipairs(copies) do
    has_edge[machine.edges[arrow.edge].from] = true
  end
  local function inherits(state)
    return state and (has_edge[state.name] or inherits(by_name[state.parent]))
  end
  local target, having, lacking = machine.edges[copies[1].edge].to[1], 0, {}
  local own = "any state"
  for _, state in ipairs(machine.states) do
    if not (state.children[1] or state.history) then
      if inherits(state) then
        having = having + 1
      elseif state.name == target then
        own = "any other state"
      else
        table.insert(lacking, state.name)
      end
    end
  end
  if having < FEWEST_COPIES or having < LEAST_SHARE * (having + #lacking) then return nil end
  if #lacking > MOST_NAMED then return ("%d states"):format(having) end
  return lacking[1] and ("%s\nbut %s"):format(own, table.concat(lacking, ", ")) or own
end

---An arrow that stands for several has them as its `copies`.
---@param frame wits.DiagramFrame gets the notes
---@param arrows table[]
---@param machine wits.Outline
---@return wits.DiagramArrow[]
return function(frame, arrows, machine)
  local merged, replaced = {}, {}
  for position, copies in ipairs(group_copies(arrows, machine)) do
    local sources = #copies >= FEWEST_COPIES and describe_sources(copies, machine)
    if sources then
      local note, first = "common" .. position, copies[1]
      local to = first.kind == "handler" and note or first.to
      table.insert(frame, { id = note, shape = "note", label = sources })
      table.insert(
        merged,
        { from = note, to = to, kind = first.kind, label = first.label, copies = copies }
      )
      for _, arrow in ipairs(copies) do
        replaced[arrow] = true
      end
    end
  end
  for _, arrow in ipairs(arrows) do
    if not replaced[arrow] then table.insert(merged, arrow) end
  end
  return merged
end
