-- What the user does to the world from the viewer. Each edit is input: plain data, applied between
-- two ticks, so that it can be recorded and played again.
local worlds = require "wits.world"

---@class wits.Edit
---@field edit string its kind
---@field [string] any

local edits = {}

---@type table<string, fun(world: wits.World, edit: wits.Edit)>
local kinds = {}

---@param world wits.World
---@param edit wits.Edit
function edits.apply(world, edit)
  pcall(worlds.inner(world).core.perform, "an edit", kinds[edit.edit], world, edit)
end

return edits
