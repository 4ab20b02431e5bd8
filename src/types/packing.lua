---@meta wits.packing

local packing = {}

---Notes where everyone is before a tick, for `markers` to blend from.
---@param world wits.World
function packing.remember(world) end

---@param world wits.World
---@param blend number from 0, as remembered, to 1, as now
---@param colors? integer[][] by machine and state, instead of the agents' own
---@return string markers a wits_marker for each visible agent
---@return number[]? box round them
function packing.markers(world, blend, colors) end

---Calls a function that only looks, with everyone where `markers` has just put them.
---@param world wits.World
---@param look function
---@return any ...
function packing.as_shown(world, look, ...) end

---@param world wits.World
---@param most integer agents
---@return wits.RoutePicture[]
function packing.routes(world, most) end

---@param world wits.World
---@param most integer agents
---@return string places the id, x and y of each visible agent by id, packed as "I4ff"
function packing.places(world, most) end

---@param world wits.World
---@return integer
function packing.level_hash(world) end

---@class wits.CellExtent
---@field left integer
---@field top integer
---@field width integer
---@field height integer
---@field is_from_host boolean whether an engine gave the cells, in place of any map's

---@param world wits.World
---@return wits.CellExtent? none on open ground
function packing.extent(world) end

---@param world wits.World
---@param original? string the map's own cells
---@param pictured? string the terrain that the map's tiles show
---@return string cells 0 for free, 1 for a wall, 2 for one added, 3 where the tile is out of date
---@return boolean changed
function packing.walls(world, original, pictured) end

---Given the last two arguments of `walls`, it leaves out what the tiles show.
---@param world wits.World
---@param original? string
---@param pictured? string
---@return string? cells the number of each free cell's terrain; nil if none has ever had any
function packing.terrain(world, original, pictured) end

---@param world wits.World
---@return string links each one's ends, terrain, and whether it is one-way, packed as "ffffBB"
function packing.links(world) end

return packing
