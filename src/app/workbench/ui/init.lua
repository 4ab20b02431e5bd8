-- Immediate-mode widgets: each is a call that draws, and reports what the user did to it.
local Line = require "wits.app.workbench.ui.line"
local text = require "wits.app.workbench.text"
local theme = require "wits.app.workbench.theme"

local BUTTON_PADDING, FIELD_PADDING = 8, 6
local TIP_WIDTH, TIP_LINES = 460, 8
local LEFT_BUTTON = 1

---@alias wits.Rect { x: number, y: number, width: number, height: number }

---@class wits.FieldOptions
---@field text? string what it holds while it is not being edited
---@field hint? string shown while it is empty
---@field history? string[] earlier entries, for the up and down keys; Return adds to it
---@field sticky? boolean whether it keeps the keyboard after Return

---@class wits.Ui
---@field screen wits.Image
---@field pointer { x: number, y: number } in points
---@field pressed? integer the button that went down in this frame
---@field wheel number notches in this frame
---@field typing? wits.Line the field that has the keyboard
---@field private typing_seen? boolean whether that field was drawn in this frame
---@field private held? { id: any, x: number, y: number } the widget that is being dragged
---@field private released? boolean
---@field private layers { owner: any, box: wits.Rect }[] of the last frame, from the bottom up
---@field private next_layers { owner: any, box: wits.Rect }[]
---@field private on_top boolean whether the pointer is on the layer that is being drawn
---@field private clipped? wits.Rect
---@field private tip? { text: string, box: wits.Rect } about what is under the pointer
---@field private states table<any, table>
local Ui = { ROW = 20 }
Ui.__index = Ui

---@return wits.Ui
function Ui.new()
  local self = { pointer = { x = -1, y = -1 }, wheel = 0, layers = {}, next_layers = {} }
  self.states, self.on_top = {}, false
  return setmetatable(self, Ui)
end

---@return wits.Rect
function Ui.box(x, y, width, height) return { x = x, y = y, width = width, height = height } end

local function contains(box, point)
  local x, y = point.x - box.x, point.y - box.y
  return x >= 0 and y >= 0 and x < box.width and y < box.height
end

---A table that lasts from frame to frame.
---@return table
function Ui:state(id)
  self.states[id] = self.states[id] or {}
  return self.states[id]
end

---Whose layer the pointer is on, if it is on any.
---@return any
function Ui:owner()
  for i = #self.layers, 1, -1 do
    if contains(self.layers[i].box, self.pointer) then return self.layers[i].owner end
  end
end

---Takes the pointer away from the scene, and from the layers before, inside a box. Widgets answer
---only inside a layer.
---@param box wits.Rect
function Ui:layer(owner, box)
  table.insert(self.next_layers, { owner = owner, box = box })
  self.on_top = self:owner() == owner
end

---Confines drawing and the pointer to a box, or with none lets them go.
---@param box? wits.Rect
function Ui:clip(box)
  self.clipped = box
  if not box then return self.screen:clip() end
  self.screen:clip(box.x, box.y, box.width, box.height)
end

---The button has gone up. A drag still gets this frame's move.
function Ui:release() self.released = true end

---For this frame.
---@param line string
---@param box wits.Rect what it is about
function Ui:show_tip(line, box) self.tip = { text = line, box = box } end

---Above the row if there is room, so that it hides neither that nor the next.
---@private
function Ui:draw_tip()
  local screen, style, row = self.screen, theme.label, self.tip.box
  local across = screen:size()
  local lines = text.wrap(screen, self.tip.text, math.min(TIP_WIDTH, across - 20), style, TIP_LINES)
  local width, height = text.widest(screen, lines, style) + 16, #lines * text.height(style) + 8
  local x = math.max(1, math.min(row.x - 8, across - width - 2))
  local y = row.y > height + 2 and row.y - height - 2 or row.y + row.height + 2
  self:fill(Ui.box(x - 1, y - 1, width + 2, height + 2), theme.border, 5)
  self:fill(Ui.box(x, y, width, height), theme.void, 4)
  for i, line in ipairs(lines) do
    text.draw(screen, line, x + 8, y + 4 + (i - 1) * text.height(style), style)
  end
end

---Ends a frame.
function Ui:finish()
  if self.tip and not self.typing then self:draw_tip() end
  self.tip = nil
  local clicked_away = self.pressed and not self.typing_seen
  if clicked_away or self.typing_seen == nil then self.typing = nil end
  if self.released then
    self.held, self.released = nil, nil
  end
  self.layers, self.next_layers = self.next_layers, {}
  self.pressed, self.wheel, self.typing_seen, self.on_top = nil, 0, nil, false
end

---@param box wits.Rect
---@return boolean
function Ui:hovers(box)
  local reachable = self.on_top and not self.held
  return reachable and contains(box, self.pointer) and contains(self.clipped or box, self.pointer)
end

---@param box wits.Rect
---@param button? integer the left one by default
---@return boolean
function Ui:clicked(box, button)
  local wanted = button or LEFT_BUTTON
  return self.pressed == wanted and self:hovers(box)
end

---From a press inside the box until the release, wherever the pointer goes.
---@param box wits.Rect
---@param button? integer
---@return number? dx since the last frame
---@return number dy
function Ui:dragged(id, box, button)
  local x, y = self.pointer.x, self.pointer.y
  if self:clicked(box, button) then self.held = { id = id, x = x, y = y } end
  local held = self.held
  if not held or held.id ~= id then return nil, 0 end
  self.held = { id = id, x = x, y = y }
  return x - held.x, y - held.y
end

---@param box wits.Rect
---@param color integer
---@param corner? number
function Ui:fill(box, color, corner)
  self.screen:box(box.x, box.y, box.width, box.height, color, corner)
end

---One line, centred on the box's height and cut short at its width. Pointing at it shows it whole.
---@param line string
---@param box wits.Rect
---@param style? wits.TypeStyle
---@param color? integer
---@param alignment? number from 0 at the left to 1 at the right
---@return wits.Rect rest of the box, to the right of the text
function Ui:label(line, box, style, color, alignment)
  style = style or theme.row
  local fitted, width = text.fit(self.screen, line, box.width, style)
  if fitted ~= line and self:hovers(box) then self:show_tip(line, box) end
  local x = box.x + (box.width - width) * (alignment or 0)
  text.draw(self.screen, fitted, x, box.y + (box.height - text.height(style)) / 2, style, color)
  x = x + width + style.size / 2
  return Ui.box(x, box.y, box.x + box.width - x, box.height)
end

---@param label string
---@return number
function Ui:button_width(label)
  return text.width(self.screen, label, theme.label) + 2 * BUTTON_PADDING
end

---@param label string
---@param box wits.Rect
---@param on? boolean whether it is a switch that is on
---@param flat? boolean whether it has no plate until it is wanted
---@return boolean clicked
function Ui:button(label, box, on, flat)
  local hovered = self:hovers(box)
  if on or not flat then self:fill(box, on and theme.accent or theme.button, 4) end
  if hovered then self:fill(box, theme.hover, 4) end
  local ink = on and theme.void or flat and not hovered and theme.dim or theme.ink
  self:label(label, box, theme.label, ink, 0.5)
  return self:clicked(box)
end

---Gives the keyboard to a field, with all of its text selected.
---@param content? string
function Ui:focus(id, content)
  self.typing, self.typing_seen = Line.new(id, content or ""), true
end

---@param id any
---@return string? content of the field, while it has the keyboard
function Ui:typed(id) return self.typing and self.typing.id == id and self.typing.text or nil end

---@private
---@param line wits.Line
---@param box wits.Rect
function Ui:draw_line(line, box)
  local screen, style = self.screen, theme.entry
  local shown, before = line:window(screen, box.width, style)
  shown = text.fit(screen, shown, box.width, style)
  local rest = self:label(shown, box, style)
  local caret = box.x + text.caret(screen, shown, before, style)
  if line.selected then
    screen:box(box.x, box.y + 2, rest.x - box.x - 6, box.height - 4, theme.selection)
  end
  screen:box(caret // 1, box.y + 3, 1.5, box.height - 6, theme.accent)
end

---A line of text to edit. It takes the keyboard when clicked, until Escape or a click elsewhere.
---@param box wits.Rect
---@param options wits.FieldOptions
---@return string? entered at Return
function Ui:field(id, box, options)
  if self:clicked(box) and not self:typed(id) then self:focus(id, options.text) end
  local line = self:typed(id) and self.typing
  local inside = Ui.box(box.x + FIELD_PADDING, box.y, box.width - 2 * FIELD_PADDING, box.height)
  self:fill(box, line and theme.accent or theme.rule, 4)
  self:fill(Ui.box(box.x + 1, box.y + 1, box.width - 2, box.height - 2), theme.void, 3)
  if (line and line.text or options.text or "") == "" then
    self:label(options.hint or "", inside, theme.small)
  end
  if not line then
    self:label(options.text or "", inside, theme.entry)
    return nil
  end
  line.history, self.typing_seen = options.history, self.typing_seen or self:hovers(box)
  self:draw_line(line, inside)
  local entered = line:take()
  if entered and not options.sticky then self.typing = nil end
  return entered
end

return Ui
