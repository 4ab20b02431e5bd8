-- Shares out the window among the open panels, so that none overlaps, and leaves the rest to the
-- viewport. The viewport keeps the top left corner.
local Ui = require "wits.app.workbench.ui"
local theme = require "wits.app.workbench.theme"

local TITLE_HEIGHT, GRIP, SMALLEST = 26, 3, 120
local LARGE_SIZE = 460
local NEIGHBOURS_SHARE, NEIGHBOURS_LEAST = 0.34, 320 -- of a side that has a large panel

-- From the outside in. A side takes its `size` or, if that is less, a `share` of the room that is
-- left; it can be dragged to `most`.
local SIDES = {
  { name = "right", along = "x", extent = "width", size = 340, share = 0.42, most = 0.6 },
  { name = "bottom", along = "y", extent = "height", size = 200, share = 0.6, most = 0.85 },
  { name = "beside", along = "x", extent = "width", size = 520, share = 0.56, most = 0.85 },
}

---@class wits.Dock
---@field open table<string, boolean> by the panel's name
---@field private sizes table<string, number> of the sides that the user has dragged
---@field private places { panel: wits.Panel, box: wits.Rect }[]
---@field private grips { name: string, side: table, box: wits.Rect, size: number }[]
local Dock = {}
Dock.__index = Dock

---@return wits.Dock
function Dock.new()
  local self = { open = {}, sizes = {}, places = {}, grips = {} }
  return setmetatable(self, Dock)
end

---@param name string a panel's
function Dock:toggle(name) self.open[name] = not self.open[name] end

---@private
---@param panels wits.Panel[]
---@return wits.Panel[]
function Dock:shown_on(side, panels)
  local shown = {}
  for _, panel in ipairs(panels) do
    local is_open = self.open[panel.name]
    if is_open == nil then is_open = not (panel.key or panel.shut) end
    if panel.draw and panel.side == side and is_open then
      table.insert(shown, panel.large and 1 or #shown + 1, panel)
    end
  end
  return shown
end

---Cuts a strip off the room's right or bottom.
local function cut(room, along, extent, size)
  local strip = Ui.box(room.x, room.y, room.width, room.height)
  room[extent] = room[extent] - size
  strip[along], strip[extent] = room[along] + room[extent], size
  return strip
end

---@private
---@param panels wits.Panel[]
---@param along "x"|"y"
function Dock:share(panels, strip, along)
  local extent = along == "x" and "width" or "height"
  for i = #panels, 1, -1 do
    local box = cut(strip, along, extent, strip[extent] // i)
    table.insert(self.places, { panel = panels[i], box = box })
  end
end

local function size_next_to_large(whole)
  return math.max(whole * NEIGHBOURS_SHARE, math.min(NEIGHBOURS_LEAST, whole / 2)) // 1
end

---Panels share a side evenly, but next to a large one the others pile up in a part of it.
---@private
---@param panels wits.Panel[]
function Dock:fill_side(side, panels, room)
  local large = panels[1].large and table.remove(panels, 1)
  local name, usual = side.name, side.size
  if large then
    name, usual = large.name, LARGE_SIZE
  end
  local size = self.sizes[name] or math.min(usual, room[side.extent] * side.share)
  size = math.min(math.max(size, SMALLEST), room[side.extent] * side.most) // 1
  local strip = cut(room, side.along, side.extent, size)
  local grip = Ui.box(strip.x, strip.y, strip.width, strip.height)
  grip[side.along], grip[side.extent] = grip[side.along] - GRIP, 2 * GRIP
  table.insert(self.grips, { name = name, side = side, box = grip, size = size })

  local across, breadth = "y", "height"
  if side.along == "y" then
    across, breadth = "x", "width"
  end
  if not large then return self:share(panels, strip, across) end
  if panels[1] then
    local part = cut(strip, across, breadth, size_next_to_large(strip[breadth]))
    self:share(panels, part, side.along)
  end
  table.insert(self.places, { panel = large, box = strip })
end

---@param panels wits.Panel[]
---@return wits.Rect viewport
function Dock:arrange(panels, width, height)
  local room = Ui.box(0, 0, width, height)
  self.places, self.grips = {}, {}
  for _, bar in ipairs(self:shown_on("bar", panels)) do
    table.insert(self.places, { panel = bar, box = cut(room, "y", "height", bar.height) })
  end
  for _, side in ipairs(SIDES) do
    local shown = self:shown_on(side.name, panels)
    if shown[1] then self:fill_side(side, shown, room) end
  end
  for _, panel in ipairs(self:shown_on(nil, panels)) do
    table.insert(self.places, { panel = panel, box = room })
  end
  return room
end

---@private
---@param ui wits.Ui
---@return wits.Rect inside
function Dock:draw_frame(ui, panel, box)
  ui:fill(box, theme.strip)
  local x, y, width = box.x + 1, box.y + 1, box.width - 1
  ui:fill(Ui.box(x, y, width, TITLE_HEIGHT), theme.header)
  ui:label(panel.title, Ui.box(x + 12, y, width - 40, TITLE_HEIGHT), theme.title)
  if ui:button("×", Ui.box(x + width - 26, y + 3, 20, 20), false, true) then
    self.open[panel.name] = false
  end
  local inside = Ui.box(x, y + TITLE_HEIGHT, width, math.max(0, box.height - 1 - TITLE_HEIGHT))
  ui:fill(inside, theme.panel)
  return inside
end

---@private
---@param ui wits.Ui
function Dock:draw_grips(ui)
  for _, grip in ipairs(self.grips) do
    local side = grip.side
    ui:layer(side, grip.box)
    local dx, dy = ui:dragged(side, grip.box)
    if dx then self.sizes[grip.name] = grip.size - (side.along == "x" and dx or dy) end
    if dx or ui:hovers(grip.box) then ui:fill(grip.box, theme.selection) end
  end
end

---@param workbench wits.Workbench
---@param ui wits.Ui
function Dock:draw(workbench, ui)
  for _, place in ipairs(self.places) do
    local panel, box = place.panel, place.box
    if panel.side then
      ui:layer(panel, box)
      panel.draw(workbench, ui, panel.side == "bar" and box or self:draw_frame(ui, panel, box))
    end
  end
  self:draw_grips(ui)
  for _, place in ipairs(self.places) do
    if not place.panel.side then place.panel.draw(workbench, ui, place.box) end
  end
end

return Dock
