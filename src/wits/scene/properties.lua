-- A scene's `always` and `sometimes`. The binding tests them after each step, and calls back here
-- only when an answer changes.
local faults = require "wits.faults"
local misuse = require "wits.misuse"

local HELD = 2 -- where a property has its last answer; see bind/properties.c

local properties = {}

---@param internals wits.Internals
---@param key "always"|"sometimes"
---@param name string
---@param test function
---@return table property as the binding reads it
local function watch(internals, key, name, test)
  local property, title = { test, key == "always" }, ("%s '%s'"):format(key, name)
  property[3] = function(ran, answer, detail)
    if not ran then
      property[HELD] = nil -- like `update`, it stays off until a reload
      return faults.report_property(internals, title, answer, detail)
    end
    property[HELD] = answer and true or false
    if key == "sometimes" then
      property[HELD] = nil
      return internals.on_sometimes(name)
    end
    if answer then return end
    local where = misuse.where_defined(test) or internals.scene.name .. ":1"
    local reason = type(detail) == "string" and ": " .. detail
      or answer == nil and ": it returned nil"
      or ""
    local message = ("%s: %s does not hold%s"):format(where, title, reason)
    return faults.report_property(internals, title, message)
  end
  return property
end

---Starts afresh with a scene's properties. A `sometimes` is tested only if someone is listening.
---@param internals wits.Internals
---@param definition wits.Scene
function properties.install(internals, definition)
  local list = {}
  for _, key in ipairs { "always", internals.on_sometimes and "sometimes" } do
    for _, name in ipairs(misuse.keys(definition[key] or {})) do
      table.insert(list, watch(internals, key, name, definition[key][name]))
    end
  end
  internals.core.set_properties(list[1] and list)
end

return properties
