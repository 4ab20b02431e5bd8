-- A class, a list of data, and variables that play changes.
local Item = { made = 0 }
Item.__index = Item

local KINDS = { { name = "axe", weight = 3 }, { name = "bow", weight = 1.5 }, { name = "cup" } }
local last_serial = 0

function Item.new(kind)
  Item.made, last_serial = Item.made + 1, last_serial + 2
  KINDS[kind].uses = (KINDS[kind].uses or 0) + 1
  return setmetatable({ kind = KINDS[kind], serial = last_serial, round = math.floor }, Item)
end

function Item:worth() return self.round(self.serial / 3) + self.kind.uses + Item.made end

return Item
