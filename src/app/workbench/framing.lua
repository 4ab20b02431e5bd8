-- Fits a level into the part of a view that the HUD leaves free.

local MARGIN, HUD_GAP = 20, 8 -- points round the level, and between it and the HUD
local LEAST_SHARE = 0.5 -- of its size that the level keeps; a HUD that needs more lies over it

---@alias wits.Insets { left: number?, top: number?, right: number?, bottom: number? }

---@class wits.Framing
---@field private reaches table<string, wits.Insets> by place: how far in its block has come
---@field private width? number of the view that they were measured in
---@field private height? number
local Framing = { MARGIN = MARGIN }
Framing.__index = Framing

-- Clearing either edge of a corner's block is enough.
local PLACES =
  { "top", "bottom", "left", "right", "top_left", "top_right", "bottom_left", "bottom_right" }
local EDGES = { "top", "bottom", "left", "right" }

---@return wits.Framing
function Framing.new() return setmetatable({ reaches = {} }, Framing) end

---Room that the HUD has once taken stays reserved, or the level would twitch as its words change.
---@param blocks wits.HudBlock[]
function Framing:reserve(blocks, width, height)
  if width ~= self.width or height ~= self.height then
    self.reaches, self.width, self.height = {}, width, height
  end
  for _, block in ipairs(blocks) do
    local reach = self.reaches[block.place] or {}
    local function extend(edge, depth) reach[edge] = math.max(reach[edge] or 0, depth + HUD_GAP) end
    if block.down == 0 then extend("top", block.y + block.height) end
    if block.down == 1 then extend("bottom", height - block.y) end
    if block.across == 0 then extend("left", block.x + block.width) end
    if block.across == 1 then extend("right", width - block.x) end
    self.reaches[block.place] = reach
  end
end

---@private
---@return number width, number height
function Framing:size_within(insets)
  return math.max(0, self.width - insets.left - insets.right),
    math.max(0, self.height - insets.top - insets.bottom)
end

---Tries each way of clearing the blocks from the `first` place on.
---@private
---@param worth fun(width: number, height: number): number of the room that is left
---@return wits.Insets insets that leave the most
---@return number worth
function Framing:best_insets(insets, first, worth)
  if not PLACES[first] then return insets, worth(self:size_within(insets)) end
  local reach = self.reaches[PLACES[first]]
  if not reach then return self:best_insets(insets, first + 1, worth) end
  local best, most = insets, -math.huge
  for _, edge in ipairs(EDGES) do
    if reach[edge] then
      local wider =
        { left = insets.left, top = insets.top, right = insets.right, bottom = insets.bottom }
      wider[edge] = math.max(wider[edge], reach[edge])
      local found, its_worth = self:best_insets(wider, first + 1, worth)
      if its_worth > most then
        best, most = found, its_worth
      end
    end
  end
  return best, most
end

---@private
---@param margin number points at an edge with no HUD
---@param worth fun(width: number, height: number): number
---@return wits.Insets
---@return number worth
function Framing:clear_of_hud(margin, worth)
  local margins = { left = margin, top = margin, right = margin, bottom = margin }
  local full = worth(self:size_within(margins))
  local insets, left = self:best_insets(margins, 1, worth)
  if left < LEAST_SHARE * full then return margins, full end
  return insets, left
end

---Along one axis, the least shift from the middle that keeps a length between two insets.
local function shift(whole, length, before, after)
  local margin = (whole - length) / 2
  return math.max(0, before - margin) - math.max(0, after - margin)
end

---@param across number the level's size in metres
---@param down number
---@return number scale points to a metre
---@return number x, number y points from the middle of the view to that of the level
function Framing:fit(across, down)
  local function scale_in(width, height) return math.min(width / across, height / down) end
  local insets, scale = self:clear_of_hud(MARGIN, scale_in)
  local x = shift(self.width, across * scale, insets.left, insets.right)
  return scale, x, shift(self.height, down * scale, insets.top, insets.bottom)
end

local function area(width, height) return width * height end

---Where to show a level that the camera moves over, and so has no edges to keep clear of the HUD.
---@return wits.Rect
function Framing:opening()
  local insets = self:clear_of_hud(0, area)
  local width, height = self:size_within(insets)
  return { x = insets.left, y = insets.top, width = width, height = height }
end

return Framing
