---@meta wits.gfx.image

---Pixels in memory. Positions and lengths are in points, and colours are 0xRRGGBBAA.
---@class wits.Image
local Image = {}

---@return number width
---@return number height
---@return number density pixels to a point
function Image:size() end

---@return integer color
function Image:pixel(x, y) end

---Writes a PNG file.
---@param path string
---@return true?, string? reason
function Image:save(path) end

---Confines drawing to a box; with no arguments, to the image.
---@overload fun(self)
function Image:clip(x, y, width, height) end

---Copies another image's pixels as they are.
---@param source wits.Image
---@param x? integer where they go, in pixels
---@param y? integer
function Image:copy(source, x, y) end

---@param corner? number the radius of its corners
function Image:box(x, y, width, height, color, corner) end

---@param width? number of the outline; without it, a disc
function Image:circle(x, y, radius, color, width) end

---@param width? number
function Image:line(x0, y0, x1, y1, color, width) end

---@param coordinates number[] x, y, x, y, ...
function Image:polygon(coordinates, color) end

---Stretches another image over a box.
---@param source wits.Image
---@param ... any the part of it (x, y, width and height in pixels), an angle, flip x and flip y
function Image:image(source, x, y, width, height, tint, ...) end

---Stretches a grid over a box.
---@param cells string a byte for each cell, row by row
---@param palette table<integer, integer> each byte's colour
function Image:cells(cells, columns, x, y, width, height, palette) end

local image = {}

---@param width number in pixels
---@param height number
---@param density? number
---@return wits.Image
function image.new(width, height, density) end

---@param path string
---@param clear? integer a colour that stands for transparent
---@return wits.Image?, string? reason
function image.load(path, clear) end

return image
