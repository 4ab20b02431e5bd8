-- The result of a run, with the scene's report as plain data that is fit for JSON.
local definition = require "wits.scene.definition"
local misuse = require "wits.misuse"

local DEEPEST = 20
local SIMPLE = { string = true, number = true, boolean = true }

local function simple(value)
  if SIMPLE[type(value)] then return value end
  if misuse.is_a(value, "agent") then return tostring(value) end
  error(("report cannot hold a %s"):format(type(value)), 0)
end

local function plain(value, depth)
  if type(value) ~= "table" or misuse.is_a(value, "agent") then return simple(value) end
  if depth > DEEPEST then error("report holds itself, or tables nested too deeply", 0) end
  local copy, names = {}, {}
  for key, item in next, value do
    local name = tostring(simple(key))
    if names[name] then error(("report has two keys that read '%s'"):format(name), 0) end
    names[name] = true
    copy[simple(key)] = plain(item, depth + 1)
  end
  return copy
end

---@param server wits.Server
---@return { ticks: integer, hash: string, transitions: integer, report: table }?
---@return wits.Problem?
return function(server)
  local world, internals = server.world, server.internals
  local hash = world:hash() -- first, in case `report` changes a field
  local reported, report = pcall(world.report, world)
  if not reported then return nil, { message = tostring(report) } end
  local is_plain, copy = pcall(plain, report, 1)
  if not is_plain then
    return nil, { message = definition.blame(internals.scene.scripts, "report", copy) }
  end
  local transitions = internals.core.status().transitions
  return { ticks = world:ticks(), hash = hash, transitions = transitions, report = copy }
end
