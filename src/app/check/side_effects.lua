-- Lua cannot make fields read-only, so this compares the world before and after each of a scene's
-- properties, to see if one changes it.
local misuse = require "wits.misuse"
local state_diff = require "wits.debug.state_diff"

local side_effects = {}

---Makes stand-ins for the scene's properties and `novelty`, which give the same answers, slowly.
---@param internals wits.Internals
---@param report fun(change: wits.Finding)
---@return wits.Scene stand_ins
---@return function[] list of the same
function side_effects.watch(internals, report)
  local scene, stand_ins, list = internals.scene.scripts.definition, {}, {}
  local before ---@type wits.WorldState
  local function watch(title, test)
    list[#list + 1] = function(world)
      if not (before and before.hash == world:hash()) then before = state_diff.capture(world) end
      local ran, answer, detail = internals.core.observe(test, world)
      if world:hash() ~= before.hash then
        local change = state_diff.difference(before, state_diff.capture(world))
        local text = ("%s must not change the world, but after it %s"):format(title, change)
        local where = misuse.where_defined(test) or internals.scene.name .. ":1"
        report { severity = "error", where = where, text = text }
      end
      if not ran then error(answer, 0) end
      return answer, detail
    end
    return list[#list]
  end
  for _, key in ipairs { "always", "sometimes" } do
    stand_ins[key] = {}
    for _, name in ipairs(misuse.keys(scene[key] or {})) do
      stand_ins[key][name] = watch(("%s '%s'"):format(key, name), scene[key][name])
    end
  end
  stand_ins.novelty = scene.novelty and watch("novelty", scene.novelty)
  return stand_ins, list
end

---Calls the properties now. Their errors are left for a run to report.
---@param internals wits.Internals
---@return wits.Finding? first
function side_effects.find(internals)
  local found
  local _, list = side_effects.watch(internals, function(change) found = change end)
  for _, stand_in in ipairs(list) do
    pcall(stand_in, internals.world)
    if found then return found end
  end
end

return side_effects
