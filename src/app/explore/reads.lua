-- Learns which keys a scene reads, and whether it reads the pointer, by listening to its world. The
-- notes are in the arena, so a key that is read only late is known on the lines that got that far.

---@class wits.Reads
---@field keys string[] in the order that they were first read
---@field lately table<string, boolean> by key: whether it has been read since `forget`
---@field pointer? boolean
---@field private looks integer calls of `forget`
---@field private counts table<string, integer> by key: before how many of them it was read
---@field private latest table<string, integer> and before which last
local Reads = {}
Reads.__index = Reads

local ARROWS = { "left", "right", "up", "down" }

---@param world wits.World
---@return wits.Reads
function Reads.attach(world)
  local keys, lately, methods = {}, {}, debug.getmetatable(world).__index
  local self =
    setmetatable({ keys = keys, lately = lately, looks = 0, counts = {}, latest = {} }, Reads)
  local is_known = require("wits.input").known
  local function note(key)
    if lately[key] == nil then
      if not is_known(key) then return end
      keys[#keys + 1] = key
    end
    lately[key] = true
  end
  for _, name in ipairs { "key_down", "key_pressed" } do
    local read = methods[name]
    methods[name] = function(asked, key)
      if not lately[key] then note(key) end
      return read(asked, key)
    end
  end
  local arrows, pointer = methods.arrows, methods.pointer
  function methods.arrows(asked)
    for _, key in ipairs(ARROWS) do
      if not lately[key] then note(key) end
    end
    return arrows(asked)
  end
  function methods.pointer(asked)
    self.pointer = true
    return pointer(asked)
  end
  return self
end

function Reads:forget()
  self.looks = self.looks + 1
  for _, key in ipairs(self.keys) do
    if self.lately[key] then
      self.lately[key], self.latest[key] = false, self.looks
      self.counts[key] = (self.counts[key] or 0) + 1
    end
  end
end

---@param key string
---@return boolean is_read whether the scene is asking about it at present
---@return boolean is_rare whether it has seldom done so, as for a key that opens a door
function Reads:interest_in(key)
  return self.lately[key] or self.latest[key] == self.looks,
    2 * (self.counts[key] or 0) < self.looks
end

return Reads
