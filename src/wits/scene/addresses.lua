-- What a scene's scripts see in place of addresses: objects are numbered as they are first shown.
local addresses = {}

-- Each load of the scripts counts in a range of its own, so a reload that fails changes nothing.
-- So do `draw` and `report`, which may or may not run.
local RANGE = 1 << 40
local OBSERVED = RANGE // 2

---Lua never takes a string out of a weak table, so one goes by its bytes (FNV-1a).
---@param text string
---@return integer
local function address_of_string(text)
  local hash = 0xcbf29ce484222325
  for index = 1, #text do
    hash = (hash ~ text:byte(index)) * 0x100000001b3
  end
  return hash
end

---@class wits.scene.Addresses
---@field base integer where its range starts
---@field shown table<any, integer> by object
---@field observed table<any, integer> likewise, for those that the run itself has not shown
---@field of fun(value: any): integer

---@param earlier wits.scene.Addresses? those of the load that this one is to replace
---@param is_observing fun(): boolean
---@return wits.scene.Addresses
function addresses.new(earlier, is_observing)
  local base = (earlier and earlier.base or 0) + RANGE
  local shown = earlier and earlier.shown or setmetatable({}, { __mode = "k" })
  local observed = earlier and earlier.observed or setmetatable({}, { __mode = "k" })
  local last = { [shown] = base, [observed] = base + OBSERVED }
  local function of(value)
    if type(value) == "string" then return address_of_string(value) end
    local known = not shown[value] and is_observing() and observed or shown
    if not known[value] then
      last[known] = last[known] + 1
      known[value] = last[known]
    end
    return known[value]
  end
  return { base = base, shown = shown, observed = observed, of = of }
end

return addresses
