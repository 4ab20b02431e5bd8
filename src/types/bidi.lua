---@meta wits.gfx.bidi

---@class wits.TextRun
---@field first integer counted in characters
---@field last integer
---@field right_to_left boolean
---@field script string its ISO 15924 code, such as "Arab"

local bidi = {}

---@param line string valid UTF-8
---@param left_to_right? boolean the line's own direction; otherwise that of its first letter
---@return wits.TextRun[] runs from the left of the screen
function bidi.runs(line, left_to_right) end

return bidi
