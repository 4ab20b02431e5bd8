-- Sorts the window's events into the viewer's commands, the camera's moves and the scene's input.
local keys = require "wits.app.viewer.keys"

local LEFT_BUTTON = 1
local ZOOM_PER_NOTCH = 1.15

local bindings = {}
for _, binding in ipairs(keys) do
  bindings[binding[1]] = binding
end

---@class wits.Controls
---@field private viewer wits.Viewer
---@field private waiting wits.InputEvent[] not yet given to the scene
---@field private held table<string, true> keys that the scene has been told are down
---@field private pointer? { x: number, y: number } in points
---@field private button boolean as the scene last heard it
---@field private dragging boolean
local Controls = {}
Controls.__index = Controls

---@param viewer wits.Viewer
---@return wits.Controls
function Controls.new(viewer)
  local self = { viewer = viewer, waiting = {}, held = {}, button = false, dragging = false }
  return setmetatable(self, Controls)
end

function Controls:on_quit() self.viewer:perform("window.quit") end

function Controls:on_key(name, down, ctrl, repeated)
  name = name:lower()
  local binding = down and bindings[ctrl and "ctrl+" .. name or name]
  if binding then
    if binding.repeats or not repeated then self.viewer:perform(binding[2]) end
  elseif down ~= (self.held[name] or false) then
    self.held[name] = down or nil
    table.insert(self.waiting, { key = name, down = down })
  end
end

function Controls:on_motion(x, y)
  local before = self.pointer
  if self.dragging and before then self.viewer.stage.camera:pan(x - before.x, y - before.y) end
  self.pointer = { x = x, y = y }
end

function Controls:on_button(x, y, button, down)
  self:on_motion(x, y)
  if button == LEFT_BUTTON then
    table.insert(self.waiting, self:pointing(down))
  else
    self.dragging = down
  end
end

function Controls:on_wheel(notches)
  local pointer = self.pointer or {}
  self.viewer.stage.camera:zoom(ZOOM_PER_NOTCH ^ notches, pointer.x, pointer.y)
end

---@private
---@return wits.InputEvent
function Controls:pointing(down)
  local x, y = self.viewer.stage.camera:to_world(self.pointer.x, self.pointer.y)
  return { x = x, y = y, down = down }
end

---Takes what wits.Window's `poll` gives, and tells whether there was an event.
---@param kind? string
---@return boolean
function Controls:handle(kind, ...)
  if kind then self["on_" .. kind](self, ...) end
  return kind ~= nil
end

---The scene's input for the next tick. A key or button changes only once in it, so that the scene
---sees even the quickest tap.
---@return wits.InputEvent[]
function Controls:take()
  local events, changed, later = {}, {}, {}
  for _, event in ipairs(self.waiting) do
    local source = event.key or LEFT_BUTTON
    local has_to_wait = changed[source] or #later > 0
    table.insert(has_to_wait and later or events, event)
    if not has_to_wait then
      changed[source] = true
      if not event.key then self.button = event.down end
    end
  end
  self.waiting = later
  if self.pointer and not changed[LEFT_BUTTON] then
    table.insert(events, self:pointing(self.button))
  end
  return events
end

return Controls
