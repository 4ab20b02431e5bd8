-- Makes a scene that has just been loaded, and not set up, go on from a save.
local Catalog = require "wits.save.catalog"
local addresses = require "wits.scene.addresses"
local core = require "wits.core"
local digests = require "wits.save.digests"
local externals = require "wits.save.externals"
local handles = require "wits.handles"
local locate = require "wits.save.locate"
local machines = require "wits.save.machines"
local names = require "wits.save.names"
local shape = require "wits.save.shape"
local snapshots = require "wits.reload.snapshot"
local tables = require "wits.tables"
local writes = require "wits.save.writes"

---@class wits.save.Load
---@field header wits.save.Header
---@field private text string
---@field private scene wits.LoadedScene
---@field private catalog wits.save.Catalog
---@field private is_edited boolean whether the text of the scripts has changed since the save
---@field private renames table<string, table<string, string>> by machine, from old names to new
---@field private nodes table<integer, wits.save.Node> the externals that the scripts have
---@field private links wits.SaveLinks
local Load = {}
Load.__index = Load

local IS_OBJECT = snapshots.IS_OBJECT
local merged = tables.merged

local HEADER = { scripts = "integer", defaults = "table", externals = "table" }
local OPTIONS = {
  seed = "number|nil",
  tick = "number|nil",
  bounds = "table|nil",
  cell = "number|nil",
  terrain = "table|nil",
  setup = "boolean|nil",
}
local ROOT = {
  world = "table",
  overrides = "table",
  held = "table",
  machines = "table",
  edited = "table",
  last_address = "integer",
}

---@return wits.SaveLinks
local function new_links() return { externals = {}, details = {}, addresses = {} } end

---Raises unless the text is a whole save.
---@param text string
---@return wits.save.Load
function Load.open(text)
  local header, reason = core.read_save_header(text, new_links())
  if reason then error(reason, 0) end
  shape.record(header, HEADER)
  shape.record(header.options, OPTIONS)
  shape.each(header.late, "integer", "string")
  shape.each(header.machines, "string", { digest = "integer" })
  return setmetatable({ text = text, header = header, links = new_links(), renames = {} }, Load)
end

---The caller's options, and those that the saved world was loaded with. The seed is the save's,
---since the scripts may draw from it as they load.
---@param given table
---@return table
function Load:options(given)
  local options, saved = merged(given), self.header.options
  if self.header.had_map_option and not given.map then
    error("the saved world was loaded with the option 'map', so its save needs that too", 0)
  end
  for key in next, OPTIONS do
    if options[key] == nil then options[key] = saved[key] end
  end
  options.seed, options.saved = saved.seed, nil
  return options
end

---Whether a value of the scripts or the map is the one whose digest the save has. Another Lua or
---another release may give an object a different digest, so unedited scripts are taken on trust.
---@private
---@param digest integer?
---@return boolean
function Load:is_as_saved(digest, value)
  local is_of_scripts = IS_OBJECT[type(value)] and not self.catalog.map_copies[value]
  return is_of_scripts and not self.is_edited or digest == self.catalog.digests:outline(value)
end

---@private
function Load:find_renames()
  local catalog = self.catalog
  for _, machine in ipairs(self.scene.machines) do
    local outline = self.header.machines[machine.name]
    local renamed = outline and machines.renames(outline, machine, catalog.digests) or {}
    local states = catalog.root.children["definition of " .. machine.name].children or {}
    for old, new in next, renamed do
      states["." .. old] = states["." .. new]
    end
    self.renames[machine.name] = renamed
  end
end

---As in a reload, an edit to a machine in the scripts drops the edits that play made to it.
---@private
function Load:repeat_edits()
  for number, node in next, self.nodes do
    local machine = handles.kind(node.value) == "wits.machine" and handles.unwrap(node.value)
    local saved = machine and machine.as_loaded and self.links.details[number]
    local outline = saved and self.header.machines[machine.name]
    local is_same = outline
      and (not self.is_edited or outline.digest == self.catalog.digests:machine(machine))
    if saved and is_same then machines.restore(machine, saved) end
  end
end

---@private
---@param root table
---@param lost table<table, integer> stand-ins for what the scripts no longer have
function Load:check_lost(root, lost)
  local entries = self.header.externals
  root.world = merged(self.scene.world)
  local place, object = locate(lost, root, {}, entries, self.catalog)
  if not place then return end
  local name = names.text(entries, lost[object])
  error(("cannot load %s: it is %s, which the scripts no longer have"):format(place, name), 0)
end

---A param takes a default that has been edited, unless it was overridden.
---@private
---@param saved table the overrides that the saved world had
---@param given table those of this load
function Load:update_params(saved, given)
  local scene, defaults = self.scene, self.header.defaults
  local params, scripts = rawget(scene.world, "params"), scene.scripts
  scene.options.params = merged(saved, given)
  if type(params) ~= "table" then return end
  local declared = scripts.snapshot:fields_of(scripts.definition.params or {})
  for name in next, merged(defaults, declared) do
    local default = declared[name]
    local is_edited = type(name) == "string" and not self:is_as_saved(defaults[name], default)
    if is_edited and saved[name] == nil then rawset(params, name, default) end
  end
  for name, value in next, given do
    rawset(params, name, value)
  end
end

---@private
---@param root table
---@param lost table<table, integer>
---@return integer[] indices the core's, for each machine that the saved agents have
---@return table<string, string>[] renames for each
function Load:install_machines(root, lost)
  local registry, indices, renames = self.scene.internals.machines, {}, {}
  for position, handle in ipairs(root.machines) do
    local machine = handles.unwrap(handle)
    if lost[handle] then
      local name = names.text(self.header.externals, lost[handle]):gsub("^machine ", "")
      error(("machine '%s' is gone, but the save has agents that use it"):format(name), 0)
    end
    if handles.kind(handle) ~= "wits.machine" then shape.refuse "a wrong machine" end
    indices[position] = registry:resolve(machine, true)
    renames[position] = machine.as_loaded and self.renames[machine.name] or {}
  end
  return indices, renames
end

---@private
---@return any save the binding's, to be closed
---@return table root
function Load:read_values()
  local entries, links, scene = self.header.externals, self.links, self.scene
  self:find_renames()
  self.nodes = names.resolve(entries, self.catalog)
  for number, node in next, self.nodes do
    links.externals[number] = node.value
  end
  local save, root = scene.internals.core.read_save(self.text, links)
  if not save then error(root, 0) end
  return save, root
end

---Puts back what play had written into the scripts and the world.
---@private
---@param root table
---@return table<table, integer> lost stand-ins for what the scripts no longer have
function Load:restore_scripts(root)
  local scene, links, nodes = self.scene, self.links, self.nodes
  shape.record(root, ROOT)
  local lost = externals.remake(self.header.externals, nodes, links, scene.world)
  self:repeat_edits()
  root.writes = writes.apply(
    root.writes,
    nodes,
    self.catalog,
    function(digest, value) return self:is_as_saved(digest, value) end
  )
  scene.world.data, scene.world.params = nil, nil
  for key, value in next, root.world do
    rawset(scene.world, key, value)
  end
  addresses.restore(scene.scripts.addresses, root.last_address, links.addresses)
  return lost
end

---Raises if the save is damaged or the scripts lack something that it needs. The scene is then of
---no use.
---@param scene wits.LoadedScene
---@param overrides table<string, any> of the params, already checked
function Load:restore(scene, overrides)
  local internals = scene.internals
  self.scene, self.catalog = scene, Catalog.of(scene)
  self.is_edited = self.header.scripts ~= digests.scripts(scene.scripts)
  local save <close>, root = self:read_values()
  local lost = self:restore_scripts(root)
  self:update_params(root.overrides, overrides)
  local _, reason = internals.core.restore(save, root, self:install_machines(root, lost))
  if reason then error(reason, 0) end
  if next(lost) then self:check_lost(root, lost) end
  internals.input:restore(root.input)
  -- What had faulted stays so until the scripts are edited, as it would have without the save.
  if not (root.updates or self.is_edited or self.header.options.setup == false) then
    internals.core.set_update(nil)
  end
  internals.core.resume(save)
  if not self.is_edited then return end
  local _, fault = internals.machines:reload({}, rawequal)
  if fault then error(fault, 0) end
end

return Load
