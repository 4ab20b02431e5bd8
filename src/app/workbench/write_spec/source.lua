-- The frame of a written spec, and the statement with which it loads its scene.
local literal = require("wits.literal").of
local location = require "wits.app.workbench.write_spec.location"

local source = {}

local SPEC = [[
-- %s
local wits = require "wits"
require "wits.assert"
%s
describe(%s, function()
  it(%s, function()
    %s
  end)
end)
]]
local HERE = [[

local here = debug.getinfo(1, "S").source:match("^@(.*/)") or ""
]]
local SAVE_READER = [[

local function read_save()
  local path = debug.getinfo(1, "S").source:match("^@(.*)%.lua$") .. ".save"
  local file <close> = assert(io.open(path, "rb"))
  return file:read("a")
end
]]
local FINDER = [[

local function with_id(world, id)
  for _, agent in ipairs(world:agents()) do
    if agent.id == id then return agent end
  end
end
]]

---@param connection wits.Connection
---@param settings wits.SceneSettings
---@param folder string the spec's
---@param option? string one more, as source
---@return string statement
function source.loading(connection, settings, folder, option)
  local folders = {}
  local options = {
    seed = settings.seed,
    interactive = settings.interactive or nil,
    params = next(settings.set) and connection:request("params", settings.set),
    limits = settings.limits,
    saved = settings.saved,
  }
  local fields = { next(options) and literal(options):match("^{ (.*) }$") }
  for i, path in ipairs(settings.path) do
    folders[i] = location(path, folder)
  end
  if folders[1] then table.insert(fields, ("path = { %s }"):format(table.concat(folders, ", "))) end
  fields[#fields + 1] = option
  local rest = fields[1] and (", { %s }"):format(table.concat(fields, ", ")) or ""
  return ("local world = wits.load(%s%s)"):format(location(settings.scene, folder), rest)
end

---@param purpose string for the comment at its top
---@param scene string
---@param claim string
---@param lines string[] statements
---@return string
function source.spec(purpose, scene, claim, lines)
  local body = table.concat(lines, "\n    ")
  local helper = (body:find("here .. ", 1, true) and HERE or "")
    .. (body:find("read_save(", 1, true) and SAVE_READER or "")
    .. (body:find("with_id(", 1, true) and FINDER or "")
  return SPEC:format(purpose, helper, literal(scene), literal(claim), body)
end

return source
