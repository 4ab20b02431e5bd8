---@meta wits.gfx.font

---@class wits.Font
local Font = {}

---@param character integer
---@return boolean
function Font:has(character) end

---Draws one run of valid UTF-8, white on nothing.
---@param text string
---@param size integer in pixels
---@param script string as in wits.TextRun
---@param right_to_left boolean
---@return wits.Image? image
---@return integer ascent the baseline's distance from the top
function Font:render(text, size, script, right_to_left) end

local font = {}

---@param face "sans"|"bold"|"mono"
---@param character? integer one that the font should have
---@return string? file
---@return integer index
function font.find(face, character) end

---@param file string
---@param index integer
---@return wits.Font?, string? reason
function font.open(file, index) end

return font
