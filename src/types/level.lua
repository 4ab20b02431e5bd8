---@meta

---What the map reader gives.
---@class wits.map.Level
---@field map wits.Map
---@field walls wits.map.Walls
---@field links wits.map.Link[]
---@field picture wits.map.Picture

---A terrain as the core has it. Its place in the list of them is its number.
---@class wits.Terrain
---@field name string
---@field cost number infinite if it stops bodies
---@field speed number
---@field opaque boolean

---@class wits.map.Link
---@field from { x: number, y: number }
---@field to { x: number, y: number }
---@field terrain integer?
---@field length number?
---@field one_way boolean

---@class wits.map.Walls: wits.map.Extent
---@field cells string a byte for each cell, row by row: 1 for wall, else 0
---@field terrain string? likewise: the number of its terrain, or 0

---What is visible of a Tiled map, as plain data. Colours are 0xRRGGBBAA.
---@class wits.map.Picture
---@field background integer?
---@field tile_width integer pixels in a cell
---@field tile_height integer
---@field layers wits.map.PictureLayer[] from back to front
---@field terrain string? a byte for each cell: the terrain that a tile shows there, or 0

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
---@field x number the box's top left corner, in cells
---@field y number
---@field width number? nil if the file does not say: then the image's own size, at `tile_width`
---@field height number?
---@field angle number radians, clockwise about the box's centre
---@field flip_x boolean
---@field flip_y boolean
---@field opacity number
