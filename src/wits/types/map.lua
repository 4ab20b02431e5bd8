---@meta

---A level, as scripts see it. One tile is one metre.
---@class wits.Map
---@field left integer the first column: 0, except on an infinite map
---@field top integer the first row
---@field width integer
---@field height integer
---@field layers wits.MapLayer[] the tile layers, in file order
---@field objects wits.MapObject[] in file order
---@field properties table<string, any>

---@class wits.MapLayer
---@field name string
---@field count integer cells that hold a tile
---@field properties table<string, any>
---The global id and the properties of the tile in a cell of the map; nil if the cell is empty.
---@field tile fun(self: wits.MapLayer, column: number, row: number): integer?, table?

---@class wits.MapObject
---@field id integer
---@field name string
---@field class string
---@field layer string the name of its layer
---@field shape "rectangle"|"ellipse"|"capsule"|"point"|"polygon"|"polyline"|"tile"|"text"
---@field x number the position that Tiled shows, with its layers' offsets
---@field y number
---@field width number
---@field height number
---@field rotation number radians, clockwise about `x`, `y`
---@field points { x: number, y: number }[] its outline, where it lies on the map
---@field text string? the words of a text object
---@field properties table<string, any>

---@class wits.map.Level
---@field map wits.Map
---@field walls wits.map.Walls
---@field picture wits.map.Picture

---@class wits.map.Walls: wits.map.Extent
---@field cells string a byte for each cell, row by row: 1 for wall, else 0

---What is visible of a Tiled map, as plain data. Colours are 0xRRGGBBAA.
---@class wits.map.Picture
---@field background integer?
---@field tile_width integer pixels in a metre
---@field tile_height integer
---@field layers wits.map.PictureLayer[] from back to front

---Without `grid`, draw each sprite in turn. With it, a cell that holds a number `n` above 0 shows
---`sprites[n]` (unless that is false), moved by the cell's column and row. Both count from 0 within
---the grid, and `n` is `string.unpack("<I" .. size, cells, (row * width + column) * size + 1)`.
---@class wits.map.PictureLayer
---@field color integer tint and opacity: multiply each sprite by it
---@field sprites (wits.map.Sprite|false)[]
---@field grid { width: integer, height: integer, size: integer, cells: string }?

---The arguments of `SDL_RenderCopyEx`: flip the source, fit it to the box, then turn the box.
---@class wits.map.Sprite
---@field image string a path, which may lead nowhere
---@field transparent integer? a colour of the image that is not drawn
---@field source { x: integer, y: integer, width: integer, height: integer }? pixels; nil for all
---@field x number the box's top left corner, in metres
---@field y number
---@field width number? nil if the file does not say: then the image's own size, at `tile_width`
---@field height number?
---@field angle number radians, clockwise about the box's centre
---@field flip_x boolean
---@field flip_y boolean
---@field opacity number
