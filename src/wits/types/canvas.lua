---@meta _

---"#rrggbb", "#rrggbbaa", a common name, or `{ r, g, b [, a] }` from 0 to 1.
---@alias wits.Color string|number[]

---@class wits.ShapeStyle
---@field color? wits.Color
---@field fill? boolean|wits.Color true fills with `color`; a colour fills inside the outline
---@field width? number of the line, in screen points (1.5)

---@class wits.TextStyle
---@field color? wits.Color
---@field fill? boolean|wits.Color a plate behind the text
---@field size? number in screen points (14)

---@alias wits.HudCorner "top_left"|"top_right"|"bottom_left"|"bottom_right"

---@class wits.HudStyle: wits.TextStyle
---@field at? wits.HudCorner|"top"|"bottom"|"left"|"right"|"center"

---Adds to the picture, in metres.
---@class wits.Canvas
local Canvas = {}

---@param x number
---@param y number
---@param radius number
---@param style? wits.ShapeStyle
function Canvas:circle(x, y, radius, style) end

---@param x0 number
---@param y0 number
---@param x1 number
---@param y1 number
---@param style? wits.ShapeStyle
function Canvas:line(x0, y0, x1, y1, style) end

---@param x number its left side
---@param y number its top
---@param width number
---@param height number
---@param style? wits.ShapeStyle
function Canvas:rect(x, y, width, height, style) end

---@param points wits.Target[]
---@param style? wits.ShapeStyle
function Canvas:polygon(points, style) end

---Centres the text on a point.
---@param x number
---@param y number
---@param text string|number
---@param style? wits.TextStyle
function Canvas:text(x, y, text, style) end

---Adds a line on the screen, below the earlier ones in the same place.
---@param text string|number
---@param style? wits.HudStyle
function Canvas:hud(text, style) end

---Centres the view on a target for this frame.
---@param target wits.Target
---@param zoom? number a factor on the view that fits the scene (1)
---@overload fun(self, x: number, y: number, zoom?: number)
function Canvas:camera(target, zoom) end
