---@meta wits.gfx.window

---Closes with the variable that holds it.
---@class wits.Window
local Window = {}

---@return integer width in pixels
---@return integer height
---@return number density pixels to a point
function Window:size() end

---@return integer frames_a_second
function Window:refresh_rate() end

---@param image wits.Image
function Window:show(image) end

---The next event, with positions in points, or nothing:
---`"quit"`; `"key", name, down, ctrl, repeated, name_in_chord`; `"motion", x, y`;
---`"button", x, y, button, down`; `"wheel", notches`; `"text", typed`.
---@return string? kind
---@return any ...
function Window:poll() end

function Window:toggle_fullscreen() end

---Text events come, and an input method is at work, only while this is on.
---@param on boolean
function Window:set_typing(on) end

---@return string
function Window:clipboard() end

local window = {}

---Whether there is a display to open one on.
---@return boolean
function window.available() end

---@param title string
---@param width number in points
---@param height number
---@return wits.Window?, string? reason
function window.open(title, width, height) end

return window
