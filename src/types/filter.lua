---@meta wits.os.filter

---Another program, at work on some text.
---@class wits.TextFilter
local Filter = {}

---Gives nothing until the program has ended.
---@return boolean? succeeded
---@return string output
function Filter:poll() end

---Ends the program, if it is still at work.
function Filter:close() end

local filter = {}

---@param input string
---@param program string looked for on the PATH; no shell is involved
---@param argument string
---@return wits.TextFilter?
---@return string? reason
function filter.start(input, program, argument) end

return filter
