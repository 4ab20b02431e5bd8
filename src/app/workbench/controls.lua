-- Routes the window's events to commands, the panels, the camera or the scene.
-- A handler returns true when a frame has to be drawn before the next event.

local Picker = require "wits.app.workbench.picker"

local LEFT_BUTTON = 1
local ZOOM_PER_NOTCH = 1.15

---@class wits.Controls
---@field picker wits.Picker
---@field private workbench wits.Workbench
---@field private waiting wits.InputEvent[] not yet given to the scene
---@field private held table<string, true> keys that the scene has been told are down
---@field private pointer? { x: number, y: number } in points
---@field private button boolean as the scene last heard it
---@field private panning boolean
---@field private ctrl? boolean
---@field private grip? "scene"|"ui"|"picker" who has the pointer until the button goes up
---@field private edits wits.Edit[] not yet given to the scene
local Controls = {}
Controls.__index = Controls

---@param workbench wits.Workbench
---@return wits.Controls
function Controls.new(workbench)
  local self = { workbench = workbench, waiting = {}, held = {}, button = false, panning = false }
  self.edits, self.picker = {}, Picker.new(workbench)
  return setmetatable(self, Controls)
end

function Controls:on_quit() self.workbench:perform("window.quit") end

function Controls:on_text(typed)
  local line = self.workbench.ui.typing
  if line and not self.ctrl then line:insert(typed) end -- X11 types the sign in Ctrl+= too
end

---@private
---@return boolean taken by a field
function Controls:edit_line(chord)
  local ui = self.workbench.ui
  local line = ui.typing
  if not line then return false end
  if chord == "escape" then
    ui.typing = nil
  elseif chord == "ctrl+v" then
    line:insert(self.workbench.window:clipboard())
  else
    return line:press(chord) or not self.workbench.registry.by_key[chord]
  end
  return true
end

function Controls:on_key(name, down, ctrl, repeated, name_in_chord)
  name, self.ctrl = name:lower(), ctrl
  local chord = ctrl and "ctrl+" .. (name_in_chord or name):lower() or name
  if down and self:edit_line(chord) then return chord == "return" or chord == "keypad enter" end
  local command = down and self.workbench.registry.by_key[chord]
  if down and chord == "escape" and self.workbench.dock.open.help then
    command = self.workbench.registry.by_name["panel.help"]
  end
  if command then
    self.workbench:apply_edits() -- after a slow frame, some may have come before the key
    if command.repeats or not repeated then command.perform(self.workbench) end
    return not repeated
  elseif down ~= (self.held[name] or false) then
    self.held[name] = down or nil
    table.insert(self.waiting, { key = name, down = down })
  end
end

function Controls:on_motion(x, y)
  local before, ui = self.pointer, self.workbench.ui
  if self.panning and before then self.workbench.viewport.camera:pan(x - before.x, y - before.y) end
  ui.pointer = { x = x, y = y }
  local owned = self.grip ~= "scene" and (self.grip or ui:owner())
  if self.panning or not owned then self.pointer = ui.pointer end
end

function Controls:on_button(x, y, button, down)
  local ui = self.workbench.ui
  self:on_motion(x, y)
  if not down then return self:let_go(button) end
  if ui:owner() then
    ui.pressed, self.grip = button, "ui"
    return true
  end
  ui.typing = nil
  if button ~= LEFT_BUTTON then
    self.panning = true
  elseif self.picker:press(self.ctrl) then
    self.grip = "picker"
  else
    self.grip = "scene"
    table.insert(self.waiting, self:pointing(true))
  end
end

---@private
function Controls:let_go(button)
  if button ~= LEFT_BUTTON then self.panning = false end
  if self.grip == "ui" then
    self.grip = nil
    self.workbench.ui:release()
    return true
  elseif button ~= LEFT_BUTTON then
    return
  elseif self.grip == "scene" then
    table.insert(self.waiting, self:pointing(false))
  else
    self.picker:release()
  end
  self.grip = nil
end

function Controls:on_wheel(notches)
  local ui, pointer =
    self.workbench.ui, not self.workbench.viewport.following and self.pointer or {}
  if ui:owner() then
    ui.wheel = ui.wheel + notches
  else
    self.workbench.viewport.camera:zoom(ZOOM_PER_NOTCH ^ notches, pointer.x, pointer.y)
  end
end

---@private
---@return wits.InputEvent
function Controls:pointing(down)
  local x, y = self.workbench.viewport.camera:to_world(self.pointer.x, self.pointer.y)
  return { x = x, y = y, down = down }
end

---Takes what wits.Window's `poll` gives, and tells whether to poll again in this frame.
---@param kind? string
---@return boolean
function Controls:handle(kind, ...) return kind ~= nil and not self["on_" .. kind](self, ...) end

---@param edit wits.Edit
function Controls:edit(edit) table.insert(self.edits, edit) end

---@return wits.Edit[]
function Controls:take_edits()
  self.picker:hold()
  local edits = self.edits
  self.edits = {}
  return edits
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
