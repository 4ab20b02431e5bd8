-- Lua cannot make fields read-only, so this calls a scene's properties to see if they change one.
local misuse = require "wits.misuse"
local state_diff = require "wits.debug.state_diff"

---@param internals wits.Internals
---@return wits.Finding?
return function(internals)
  local world, scene, tests = internals.world, internals.scene.scripts.definition, {}
  for _, key in ipairs { "always", "sometimes" } do
    for name, test in pairs(scene[key] or {}) do
      tests[("%s '%s'"):format(key, name)] = test
    end
  end
  tests.novelty = scene.novelty
  local before = next(tests) and state_diff.capture(world)
  for _, title in ipairs(misuse.keys(tests)) do
    internals.core.observe(tests[title], world)
    if before and world:hash() ~= before.hash then
      local change = state_diff.difference(before, state_diff.capture(world))
      local text = ("%s must not change the world, but after it %s"):format(title, change)
      local where = misuse.where_defined(tests[title]) or internals.scene.name .. ":1"
      return { severity = "error", where = where, text = text }
    end
  end
end
