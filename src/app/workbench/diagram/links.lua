-- Prepares a diagram's arrows for a layered layout. Arrows between the same two boxes share one
-- line, called a link, and each link is told which way it runs across the layers.

---@class wits.Link
---@field id string
---@field from string
---@field to string
---@field kind string its arrows'; or "order" for one with none, which only keeps a box in place
---@field frame wits.DiagramFrame the innermost that holds both ends
---@field backward boolean whether it leads to an earlier layer
---@field [integer] wits.PlacedArrow

---@param paths table<string, wits.DiagramFrame[]> gets the frames round each box, outermost first
local function find_paths(frame, outer, paths)
  local path = { table.unpack(outer) }
  table.insert(path, frame)
  for _, item in ipairs(frame) do
    if item.shape then
      paths[item.id] = path
    else
      find_paths(item, path, paths)
    end
  end
  return paths
end

local function common_frame(path, other)
  local depth = 1
  while path[depth + 1] and path[depth + 1] == other[depth + 1] do
    depth = depth + 1
  end
  return path[depth]
end

---Numbers the boxes breadth first, which makes for fewer layers than Graphviz's depth-first order.
---@param boxes wits.DiagramBox[]
---@param arrows wits.DiagramArrow[]
---@return table<string, integer> by id
local function order_of(boxes, arrows, paths)
  local queue, order, leaving, done = {}, {}, {}, 0
  for _, arrow in ipairs(arrows) do
    leaving[arrow.from] = leaving[arrow.from] or {}
    table.insert(leaving[arrow.from], arrow.to)
  end
  local function visit(id)
    if order[id] then return end
    for _, frame in ipairs(paths[id]) do
      if frame[1].id == id then break end
      visit(frame[1].id) -- a parent comes before its children
    end
    table.insert(queue, id)
    order[id] = #queue
  end
  for _, box in ipairs(boxes) do
    if box.shape == "note" and leaving[box.id] then order[box.id] = 0 end
  end
  for _, box in ipairs(boxes) do
    visit(box.id)
    while done < #queue do
      done = done + 1
      for _, id in ipairs(leaving[queue[done]] or {}) do
        visit(id)
      end
    end
  end
  return order
end

---A child that no link leads on to would drift to the first layer, and stretch its frame there.
---@param links wits.Link[]
local function keep_children_after_parents(links, boxes, paths)
  local led_to = {}
  for _, link in ipairs(links) do
    if link.from ~= link.to then led_to[link.backward and link.from or link.to] = true end
  end
  for _, box in ipairs(boxes) do
    local path = paths[box.id]
    local depth = path[#path][1] == box and #path - 1 or #path
    if depth > 1 and not led_to[box.id] then
      table.insert(links, { id = "order", kind = "order", from = path[depth][1].id, to = box.id })
    end
  end
end

---@param frame wits.DiagramFrame
---@param boxes wits.DiagramBox[] all that are in it
---@param arrows wits.DiagramArrow[]
---@return wits.Link[]
return function(frame, boxes, arrows)
  local paths, links, by_key = find_paths(frame, {}, {}), {}, {}
  local order = order_of(boxes, arrows, paths)
  for _, arrow in ipairs(arrows) do
    local from, to = arrow.from, arrow.to
    local key = table.concat({ from, to, arrow.kind }, " ")
    if not by_key[key] then
      by_key[key] = {
        id = "link" .. #links + 1,
        from = from,
        to = to,
        kind = arrow.kind,
        frame = common_frame(paths[from], paths[to]),
        backward = order[to] < order[from],
      }
      table.insert(links, by_key[key])
    end
    table.insert(by_key[key], arrow)
  end
  keep_children_after_parents(links, boxes, paths)
  return links
end
