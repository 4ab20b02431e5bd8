-- The Lua half of `world:hash()`: it tells the binding where to start, and what is code.

---A key or a value in a listing: itself if it is plain, and otherwise a node or some other thing.
---@alias wits.Listed string|number|boolean|{ node: integer?, text: string?, key: integer? }

---A table, function or handle. Its items are its keys and values by turns.
---@class wits.ListedNode: { [integer]: wits.Listed }
---@field kind? string none for an ordinary table
---@field name? string
---@field number? integer an agent's id, or a timer's hash
---@field digest integer of the node and what lies below it

---All that the hash reads of scripts' data. The first node is the world, and then come the agents.
---@alias wits.DataListing wits.ListedNode[]

local hash = {}

local REMOVED = "<removed>"

---A param that still has the value that the run was given is part of the scene, not of its state.
---So a redo with a new default reports its first effect on the world, and not the param itself.
---@param params table
---@param scene wits.LoadedScene
---@return table
local function changed_params(params, scene)
  local scripts, overrides, changed = scene.scripts, scene.options.params or {}, {}
  local defaults = scripts.snapshot:fields_of(scripts.definition.params or {})
  for name in next, defaults do
    if rawget(params, name) == nil then changed[name] = REMOVED end
  end
  for name, value in next, params do
    local given = overrides[name]
    if given == nil then given = rawget(defaults, name) end
    if type(value) == "table" or not rawequal(value, given) then changed[name] = value end
  end
  return changed
end

---@param internals wits.Internals
---@param listing? wits.DataListing an empty table to fill
---@return string
function hash.of(internals, listing)
  local scene, root = internals.scene, {}
  for key, value in next, internals.world do
    if key ~= "map" then root[key] = value end
  end
  if scene then
    internals.code_names:update(scene.scripts)
    if type(root.params) == "table" then root.params = changed_params(root.params, scene) end
  end
  return ("%016x"):format(internals.core.hash(root, internals.code_names, listing))
end

return hash
