-- Replaces a running world's scripts. `prepare` does all that can fail, and changes nothing.
-- `apply` then pairs each old table and function with its replacement, merges run-time changes
-- into the new tables, points the world's data at them, and swaps the machines.
local Code = require "wits.reload.code"
local Equivalence = require "wits.reload.equivalence"
local Merge = require "wits.reload.merge"
local Migration = require "wits.reload.migration"
local Resets = require "wits.reload.resets"
local changes = require "wits.reload.changes"
local core = require "wits.core"
local definition = require "wits.scene.definition"
local forwarding = require "wits.reload.forwarding"
local replacements = require "wits.reload.replacements"
local maps = require "wits.map"
local misuse = require "wits.misuse"
local summary = require "wits.reload.summary"

---@class wits.reload.Reload
---@field scene wits.LoadedScene
---@field old wits.scene.Scripts
---@field new wits.scene.Scripts
---@field map_sources wits.scene.Sources
---@field level? wits.map.Level the new one, if the map or the terrains have changed
---@field terrains? wits.Terrain[] the new ones, if they have changed
---@field is_map_changed? boolean
---@field code wits.reload.Code
---@field old_vs_new wits.reload.Equivalence
---@field notes string[]
local Reload = {}
Reload.__index = Reload

local ordered_pairs = require("wits.sandbox")._G.pairs

---@param scene wits.LoadedScene
---@param new wits.scene.Scripts not started yet
---@param map_sources wits.scene.Sources empty, for reading the map afresh
---@return wits.reload.Reload
function Reload.begin(scene, new, map_sources)
  local self = { scene = scene, old = scene.scripts, new = new, notes = {}, code = Code.new() }
  self.map_sources = map_sources
  self.old_vs_new = Equivalence.new(self.code, self.old.snapshot, new.snapshot)
  return setmetatable(self, Reload)
end

---@return string? reason
function Reload:check_machines_in_use()
  for _, entry in ipairs(self.scene.internals.machines:installed()) do
    local machine = entry.machine
    local is_gone = self.old.named[machine.name] == machine and not self.new.named[machine.name]
    if is_gone and entry.agents > 0 then
      local format = "%s: machine '%s' is gone, but is in use by %s"
      return format:format(machine.where, machine.name, summary.count(entry.agents, "agent"))
    end
  end
end

---@param old wits.Terrain[]
---@param new wits.Terrain[]
---@return boolean
local function are_same_terrains(old, new)
  for number, terrain in ipairs(old) do
    for key, value in pairs(terrain) do
      if not new[number] or new[number][key] ~= value then return false end
    end
  end
  return #old == #new
end

---@return string? reason
function Reload:read_terrains()
  if self.scene.options.terrain then return nil end
  local ok, result = pcall(core.list_terrains, (self.new.definition.world or {}).terrain)
  if not ok then
    return definition.blame(self.new, "terrain", misuse.without_place(tostring(result)))
  end
  if not are_same_terrains(self.scene.internals.terrains, result) then self.terrains = result end
end

---An unchanged map is left alone. New terrains have it read again, but scripts keep `world.map`.
---@return string? reason
function Reload:read_map()
  local scene, internals = self.scene, self.scene.internals
  local path = scene:map_path(self.new)
  self.is_map_changed = path ~= scene.map or not self.map_sources:agree_with(scene.map_sources)
  if not (path and (self.is_map_changed or self.terrains)) then return nil end
  local terrains = self.terrains or internals.terrains
  local level, reason = maps.read(path, self.map_sources:reader(), terrains, internals.cell)
  if level and not self.is_map_changed then level.map = internals.level.map end
  self.level = level
  return reason
end

---@return string? reason why the reload cannot go ahead
function Reload:prepare()
  local _, reason = self.new:start(self.old.late)
  return reason
    or self.scene:check_scripts(self.new)
    or self:check_machines_in_use()
    or self:read_terrains()
    or self:read_map()
end

---@param key "params"|"world"
---@param overrides table
---@return any[] names in that table of the scene that were edited, and are not overridden
---@return table values
function Reload:edited(key, overrides)
  local snapshot = self.old.snapshot
  local old = snapshot:fields_of(snapshot:fields_of(self.old.definition)[key] or {})
  local new = self.new.snapshot:fields_of(self.new.definition[key] or {})
  local names = {}
  for name, value in ordered_pairs(new) do
    if overrides[name] == nil and not self.old_vs_new:same(old[name], value) then
      table.insert(names, name)
    end
  end
  for name in ordered_pairs(old) do
    if overrides[name] == nil and new[name] == nil then table.insert(names, name) end
  end
  return names, new
end

---@return boolean
function Reload:is_setup_edited()
  local function text_of(scripts)
    local setup = scripts.definition.setup
    return setup and scripts.snapshot:is_script(setup) and self.code:prototype(setup).fingerprint
  end
  return self.scene.options.setup ~= false and text_of(self.old) ~= text_of(self.new)
end

function Reload:apply_settings()
  local scene, notes = self.scene, self.notes
  local names, values = self:edited("params", scene.options.params or {})
  for _, name in ipairs(names) do
    rawset(scene.world.params, name, values[name])
    notes[#notes + 1] = ("param %s changed"):format(name)
  end
  for _, name in ipairs((self:edited("world", scene.options))) do
    if name ~= "map" and name ~= "terrain" and not scene.relayed[name] then
      notes[#notes + 1] = ("the new world.%s takes effect at the next start"):format(name)
    end
  end
  if self:is_setup_edited() then
    notes[#notes + 1] = "the new setup takes effect at the next start"
  end
end

function Reload:apply_map()
  local scene = self.scene
  local path = scene:map_path(self.new)
  if self.terrains then table.insert(self.notes, "the terrain changed") end
  if self.is_map_changed then table.insert(self.notes, "the map changed") end
  if self.terrains or self.is_map_changed then
    local terrains = self.terrains or scene.internals.terrains
    summary.add_dropped(
      self.notes,
      scene.internals:set_level(terrains, self.level, path == scene.map)
    )
  end
  scene.map, scene.map_sources = path, self.map_sources
end

---@return table<wits.Blueprint, wits.Change>
function Reload:find_changes()
  local loaded_vs_now, found = Equivalence.new(self.code, self.old.snapshot), {}
  for _, old in ipairs(self.old.machines) do
    local new = self.new.named[old.name]
    if new then
      found[old] = changes.between(old, new, self.old_vs_new, loaded_vs_now)
      summary.add_renames(self.notes, found[old])
      if old.is_edited then
        table.insert(self.notes, ("dropped run-time edits to machine '%s'"):format(old.name))
      end
    end
  end
  return found
end

---@return table<function, true>
function Reload:exits()
  local exits = {}
  for _, machine in ipairs(self.old.machines) do
    for _, state in ipairs(machine.states) do
      if state.exit then exits[state.exit] = true end
    end
  end
  return exits
end

---@param migration wits.reload.Migration
---@return string[] warnings
function Reload:migrate(migration)
  local world, warnings = self.scene.world, {}
  local count, example = 0, nil
  for _, agent in ipairs(world:agents()) do
    local stale = migration:update(agent)
    if stale then
      count, example = count + 1, example or stale
    end
  end
  summary.add_stale(warnings, count, "agent", example)
  for key, value in ordered_pairs(world) do
    if type(key) == "string" then
      local field = { value }
      summary.add_stale(warnings, nil, "world." .. key, migration:update(field))
      rawset(world, key, field[1])
    end
  end
  for _, entry in ipairs(self.scene.internals.machines:installed()) do
    local machine, name = entry.machine, entry.machine.name
    if entry.agents > 0 then migration:update { machine.handle } end
    -- The new load has nothing to put in the place of a machine that a callback made.
    if self.old.named[name] ~= machine and self.new.named[name] ~= machine then
      local stale = migration:update_machine(machine)
      local holder = ("machine '%s', made by a callback,"):format(name)
      if entry.agents > 0 then summary.add_stale(warnings, nil, holder, stale) end
    end
  end
  return warnings
end

---A merge keeps a table's run-time changes, so a waiting coroutine need not restart for them.
---@param machine_changes table<wits.Blueprint, wits.Change>
---@param merge wits.reload.Merge
function Reload:cancel_needless_restarts(machine_changes, merge)
  local snapshot = self.old.snapshot
  local loaded_vs_now = Equivalence.new(self.code, snapshot)
  for old, keys in next, merge.overridden do
    if keys[1] == nil then
      loaded_vs_now.after.fields[old], loaded_vs_now.after.metatables[old] =
        snapshot.fields[old], snapshot.metatables[old]
    end
  end
  for old, change in next, machine_changes do
    changes.cancel_needless_restarts(old, change, loaded_vs_now)
  end
end

---@return string summary
---@return string? fault in a new `enter`, if no `on_fault` took it
function Reload:apply()
  local internals, exits = self.scene.internals, self:exits()
  self:apply_settings()
  self:apply_map()
  local machine_changes = self:find_changes()
  internals.code_names:update(self.old) -- the world may go on holding some of its objects
  local old_variables = internals.code_names.variables
  local found = replacements.find(self.old, self.new, machine_changes, self.code)
  local merge = Merge.new(found, self.old, self.old_vs_new)
  local resets = Resets.find(self.old, merge.altered)
  local migration = Migration.begin(merge, self.old, self.new, self.code)
  local warnings = self:migrate(migration)
  migration:update_core_values(internals.core.values, exits)
  self:cancel_needless_restarts(machine_changes, merge)
  local lost = resets:list(merge, migration.seen)
  local has_old_code = next(exits) or next(migration.is_stale)
  forwarding.install(merge, has_old_code and migration.replaced or {}, migration.is_stale)

  self.scene:adopt(self.new)
  local function same(old, new) return self.old_vs_new:same(old, new) end
  local outcome, fault = internals.machines:reload(machine_changes, same)
  migration:update_running()
  -- A state that restarted may have replaced the closures that it made, and its old `exit` may have
  -- stored old values.
  if warnings[1] or outcome[1] and next(exits) then
    warnings = self:migrate(Migration.begin(merge, self.old, self.new, self.code))
  end
  internals.code_names:after_reload(migration.is_stale, old_variables)
  if next(migration.is_stale) then
    local count, example = migration:count_stale_coroutines(internals.core.values)
    summary.add_stale(warnings, count, "waiting coroutine", example)
  end

  summary.add_outcome(self.notes, outcome)
  summary.add_resets(self.notes, lost)
  table.move(warnings, 1, #warnings, #self.notes + 1, self.notes)
  local text = summary.files(self.old, self.new, self.is_map_changed and self.scene.map or nil)
  return self.notes[1] and text .. ": " .. table.concat(self.notes, "; ") or text, fault
end

return Reload
