-- Checks a machine's `perception`.
local core = require "wits.core"
local handles = require "wits.handles"
local misuse = require "wits.misuse"
local sense = require "wits.machine.sense"

---@class wits.Perception
---@field sight wits.SenseData a `sees`
---@field notice? number|function
---@field forget? number
---@field hearing? number

local KEYS = {
  tag = "string",
  range = "number|function",
  fov = "number|function",
  filter = "function",
  notice = "number|function",
  forget = "number",
  hearing = "number",
}

---@param spec any
---@return wits.Perception
local function check(spec)
  misuse.check_keys(spec, KEYS, "perception")
  if spec.tag then misuse.check_name(spec.tag, "perception: tag") end
  for _, key in ipairs(misuse.keys(spec)) do
    local value = spec[key]
    if type(value) == "number" and (value ~= value or value < 0) then
      misuse.wrong("perception: " .. key, "a number that is not negative", value)
    end
  end
  if spec.hearing == math.huge then misuse.wrong("perception: hearing", "finite", spec.hearing) end
  return {
    sight = handles.unwrap(sense.sees(spec.tag, spec.range, spec.fov, spec.filter)),
    notice = spec.notice,
    forget = spec.forget,
    hearing = spec.hearing,
  }
end

---@param given table? one perception, or a list of them
---@return wits.Perception[]
return function(given)
  if not given then return {} end
  if given[1] == nil then return { check(given) } end
  local list = misuse.check_list(given, "perception")
  if #list > core.most_perceptions then
    misuse.raise("past the limit of %d perceptions in one machine", core.most_perceptions)
  end
  for position, spec in ipairs(list) do
    list[position] = check(spec)
  end
  return list
end
