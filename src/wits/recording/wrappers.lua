-- Scripts must call a wrapper in place of each of the host's functions, while the host must find
-- its own functions where it put them. So the fields that hold one are swapped as control passes.
local fields = require "wits.recording.fields"

local get, set = fields.get, fields.set

local function weak_table() return setmetatable({}, { __mode = "k" }) end

---By container, the keys of its fields that hold one of the host's functions.
---@alias wits.WrapperFields table<table|function, table<any, true>>

---@class wits.Wrappers
---@field hidden table<table, true> those that the host cannot reach, which keep their wrappers
---@field private wrapped wits.WrapperFields those that are as scripts must see them
---@field private unwrapped wits.WrapperFields and as the host must
local Wrappers = {}
Wrappers.__index = Wrappers

---All worlds share these, as they may share the host's tables.
---@type table<function, function>, table<function, function>
local wrapper_of, original_of = weak_table(), weak_table()
Wrappers.wrapper_of, Wrappers.original_of = wrapper_of, original_of

---@return wits.Wrappers
function Wrappers.new()
  return setmetatable({ hidden = {}, wrapped = weak_table(), unwrapped = weak_table() }, Wrappers)
end

---Notes a field, and has it hold the host's own function for now.
---@param container table|function
---@param wrapper function
---@return function original
function Wrappers:add(container, key, wrapper)
  if self.hidden[container] then
    set(container, key, wrapper)
    return original_of[wrapper]
  end
  local keys = self.wrapped[container] or self.unwrapped[container] or weak_table()
  keys[key], self.unwrapped[container], self.wrapped[container] = true, keys, nil
  set(container, key, original_of[wrapper])
  return original_of[wrapper]
end

---The watchdog may stop this at any instruction, so each container moves only once it is done.
---@param from wits.WrapperFields
---@param to wits.WrapperFields
---@param counterpart table<function, function>
---@return integer count of the fields
local function swap(from, to, counterpart)
  local count = 0
  for container, keys in next, from do
    for key in next, keys do
      local value = get(container, key)
      if counterpart[value] then
        set(container, key, counterpart[value])
      elseif not (wrapper_of[value] or original_of[value]) then
        keys[key] = nil
      end
      count = count + 1
    end
    to[container], from[container] = keys, nil
  end
  return count
end

function Wrappers:wrap()
  if not next(self.unwrapped) then return end
  swap(self.unwrapped, self.wrapped, wrapper_of)
  self.unwrapped = weak_table() -- an emptied table would take as long to go through as before
end

---@return integer count of the fields
function Wrappers:unwrap() return swap(self.wrapped, self.unwrapped, original_of) end

return Wrappers
