---@meta wits.codec

---A rectangle of cells.
---@class wits.map.Extent
---@field left integer
---@field top integer
---@field width integer
---@field height integer

---@class wits.map.Grid: wits.map.Extent
---@field cells string a number for each cell, row by row, lowest byte first
---@field size integer bytes in each number

---@class wits.map.Stencil: wits.map.Grid
---@field values string for each number from 0, a byte to paint its own cell with, or 0 for none
---@field footprints table<integer, string>? by number: runs of wall from its cell, as "i4i4i4"

---Three numbers for each run of cells: its row, its first column and its last.
---@class wits.map.Runs: { [integer]: integer }
---@field value? integer what to paint them with; 1 by default

---@class wits.codec.Element
---@field tag string
---@field line integer
---@field attributes table<string, string>
---@field text string? only without children; a layer's `<tile>` elements arrive here as CSV
---@field [integer] wits.codec.Element

local codec = {}

---The most cells along either side of a map.
---@type integer
codec.widest_map = nil

---@param text string
---@param deepest integer
---@return wits.codec.Element? root
---@return string? why
---@return integer? line
function codec.xml(text, deepest) end

---Packs numbers into four bytes each.
---@param text string
---@param most integer bytes
---@return string? bytes
---@return string? why
---@return integer? lines how many lines of the text come before the fault
function codec.csv(text, most) end

---@param text string
---@return string? bytes
---@return string? why
---@return integer? lines how many lines of the text come before the fault
function codec.base64(text) end

---@param bytes string
---@param method string "zlib", "gzip" or "zstd"
---@param most integer bytes
---@return string? bytes
---@return string? why
function codec.decompress(bytes, method, most) end

---@param bytes string
---@param before integer the CRC of what came before them; 0 for nothing
---@return integer
function codec.crc32(bytes, before) end

---Joins chunks of Tiled's tile numbers into one grid of places in a palette, with 0 for no tile.
---@param chunks wits.map.Grid[]
---@param extent wits.map.Extent
---@param most integer with more different tiles than this, nothing is returned
---@return string? cells
---@return integer size
---@return integer[] palette
---@return integer count cells that hold a tile
function codec.index(chunks, extent, most) end

---@param grid wits.map.Grid
---@param highest integer
---@return integer[] uses how many cells hold each number from 1 to `highest`
function codec.tally(grid, highest) end

---@param extent wits.map.Extent
---@param coats (wits.map.Stencil|wits.map.Runs)[] later ones paint over earlier ones
---@return string cells a byte for each, 0 where nothing was painted
function codec.paint(extent, coats) end

return codec
