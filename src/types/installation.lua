---@meta wits.app.installation

---@class wits.Installation
---@field executable string the path of the running `wits`
---@field library string the folder that holds its Lua files
---@field version string
local installation = {}

return installation
