---@meta wits.app.workbench.markers

local markers = {}

---Draws an array of wits_marker, whose origin is at (x, y) and whose unit is `scale` points.
---@param screen wits.Image
---@param packed string
---@param smallest number the least radius
function markers.draw(screen, packed, x, y, scale, smallest) end

return markers
