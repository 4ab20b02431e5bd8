-- What a scene's scripts see in place of addresses: objects are numbered as they are first shown.
local addresses = {}

-- The run has one count, which a reload leaves alone, or a redo would differ after any save. Each
-- load of the scripts counts in a range of its own, and so do `draw` and `report`, which may or may
-- not run.
local RANGE = 1 << 40
local RUN, OBSERVERS = RANGE, 2 * RANGE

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
---@field base integer where the range of its load starts
---@field last table<integer, integer> the latest address, by the start of its range
---@field shown table<any, integer> by object
---@field observed table<any, integer> likewise, for those that the run itself has not shown
---@field of fun(value: any): integer

---@param earlier wits.scene.Addresses? those of the load that this one is to replace
---@param is_loading fun(): boolean
---@param is_observing fun(): boolean
---@return wits.scene.Addresses
function addresses.new(earlier, is_loading, is_observing)
  local base = (earlier and earlier.base or OBSERVERS) + RANGE
  local last = earlier and earlier.last or { [RUN] = RUN, [OBSERVERS] = OBSERVERS }
  local shown = earlier and earlier.shown or setmetatable({}, { __mode = "k" })
  local observed = earlier and earlier.observed or setmetatable({}, { __mode = "k" })
  last[base] = base
  local function of(value)
    if type(value) == "string" then return address_of_string(value) end
    if shown[value] then return shown[value] end
    local range = is_observing() and OBSERVERS or is_loading() and base or RUN
    local known = range == OBSERVERS and observed or shown
    if not known[value] then
      last[range] = last[range] + 1
      known[value] = last[range]
    end
    return known[value]
  end
  return { base = base, last = last, shown = shown, observed = observed, of = of }
end

---@param self wits.scene.Addresses
---@return integer # how many the run has been shown
function addresses.count(self) return self.last[RUN] - RUN end

---For a save: the objects that the run has been shown, numbered from 1.
---@param self wits.scene.Addresses
---@return table<any, integer>
function addresses.of_run(self)
  local numbers = setmetatable({}, { __mode = "k" })
  for object, address in next, self.shown do
    if address < OBSERVERS then numbers[object] = address - RUN end
  end
  return numbers
end

---@param self wits.scene.Addresses
---@param count integer
---@param numbers table<any, integer>
function addresses.restore(self, count, numbers)
  self.last[RUN] = RUN + count
  for object, number in next, numbers do
    self.shown[object] = RUN + number
  end
end

return addresses
