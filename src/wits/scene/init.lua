-- A scene: the scripts and map of a folder, and the world that runs them.
local Scripts = require "wits.scene.scripts"
local definition = require "wits.scene.definition"
local misuse = require "wits.misuse"
local paths = require "wits.paths"
local properties = require "wits.scene.properties"
local random = require "wits.scene.random"
local sources = require "wits.scene.sources"
local tables = require "wits.tables"
local worlds = require "wits.world"

---@class wits.LoadedScene
---@field main string the main script's path
---@field name string and its name in messages
---@field folders string[] where `require` looks, the scene's own first
---@field options table the caller's
---@field globals table the host's own
---@field seed number for the private random streams
---@field limits table
---@field disk wits.scene.Files
---@field scripts wits.scene.Scripts the load that is running
---@field machines wits.Blueprint[] its machines, in order of definition
---@field map string? the map's path
---@field map_sources wits.scene.Sources
---@field failed wits.reload.Reload? the last reload, if it failed
---@field save wits.save.Load? the one that it is about to go on from
---@field catalog wits.save.Catalog? of these scripts, once a save has needed it
---@field relayed table<string, true> the world's callbacks that a reload replaces
---@field drawing_stream wits.scene.Stream
---@field world wits.World
---@field internals wits.Internals the world's private side
local Scene = {}
Scene.__index = Scene

local merged = tables.merged

local OWN_KEYS =
  { params = "table", globals = "table", setup = "boolean", path = "table", saved = "string" }
local LOAD_KEYS = merged(worlds.keys, OWN_KEYS)

---@param path string
---@return string folder
---@return string name of the main script
local function locate(path)
  if not path:lower():find "%.lua$" then return (path:gsub("(.)/+$", "%1")), "main.lua" end
  local folder, name = path:match "^(.*)/(.*)$"
  return folder or ".", name or path
end

---@param scripts wits.scene.Scripts
---@return string? path
function Scene:map_path(scripts)
  local own = scripts.definition.world and scripts.definition.world.map
  return self.options.map or own and paths.join(self.folders[1], own)
end

---@param scripts wits.scene.Scripts
---@return string? reason
function Scene:check_machines(scripts)
  for _, machine in ipairs(scripts.machines) do
    local _, reason = self.internals.machines:check(machine)
    if reason then return reason end
  end
end

---@param scripts wits.scene.Scripts
---@return string? reason why they cannot replace the present ones
function Scene:check_scripts(scripts)
  return definition.check(scripts) or self:check_machines(scripts)
end

---An editor that saves in two steps leaves a file empty for a moment, which Lua would accept.
function Scene:check_not_emptied(path, name, content)
  local earlier = self.scripts and self.scripts.sources.by_path[path]
  local function is_blank(text) return not text:find "[^%s\239\187\191]" end
  if earlier and earlier.content and is_blank(content) and not is_blank(earlier.content) then
    error(name .. ":1: the file is empty", 0)
  end
end

---@return wits.World|wits.scene.Stream
function Scene:random_source()
  if not self.world or self.internals.core.observing() then return self.drawing_stream end
  return self.world
end

---@return number
function Scene:time() return self.world and self.world:time() or 0.0 end

---The scripts' `wits.world`.
---@return wits.World
function Scene:new_world(options)
  if type(options) == "table" and type(options.map) == "string" then
    options = merged(options, { map = paths.join(self.folders[1], options.map) })
  end
  return worlds.new(options, self.disk.read)
end

---The scene's own options for its world, overridden by the caller's.
---@return table
function Scene:world_options()
  local own, options = self.scripts.definition.world or {}, {}
  for key in pairs(worlds.keys) do
    options[key] = self.options[key] or own[key]
    if type(own[key]) == "function" and not self.options[key] then
      self.relayed[key] = true
      options[key] = function(...) return self:relay(key, ...) end
    end
  end
  options.limits = merged(own.limits or {}, self.options.limits or {})
  options.map = self.map
  return options
end

---A bad option that came from the scene is reported at the scene's line, not the caller's.
---@return wits.World
function Scene:make_world()
  local ok, result = pcall(worlds.new, self:world_options(), self.map_sources:reader())
  if ok then return result end
  local why = misuse.without_place(tostring(result))
  local own = self.scripts.definition.world or {}
  for word in why:gmatch "[%w_]+" do
    if own[word] and not self.options[word] then
      error(definition.blame(self.scripts, word, why), 0)
    end
  end
  error(result, 0)
end

---Calls the present version of one of the scene's `world` callbacks.
function Scene:relay(key, ...)
  local callback = (self.scripts.definition.world or {})[key]
  if callback then return callback(...) end
  if key == "on_fault" then error((...).message, 0) end
end

---@param scripts wits.scene.Scripts
function Scene:adopt(scripts)
  self.scripts, self.machines, self.failed, self.catalog = scripts, scripts.machines, nil, nil
  self.internals.machines.named = scripts.named
  if self.options.setup == false then return end
  self.internals.core.set_update(scripts.definition.update)
  properties.install(self.internals, scripts.definition)
end

function Scene:start()
  local scripts = Scripts.new(self)
  local content, unreadable = scripts.sources:read(self.main)
  if not content then misuse.raise("cannot read the scene: %s", unreadable) end
  local _, reason = scripts:start(self.save and self.save.header.late or {})
  reason = reason or definition.check(scripts)
  if reason then error(reason, 0) end
  local declared = scripts.snapshot:fields_of(scripts.definition.params or {})
  definition.check_overrides(declared, self.options.params or {})

  self.scripts, self.map = scripts, self:map_path(scripts)
  self.world = self:make_world()
  self.world.params = merged(declared, self.options.params or {})
  self.internals = worlds.internals(self.world)
  self.internals.scene, self.limits = self, self.internals.limits
  reason = self:check_machines(scripts)
  if reason then error(reason, 0) end
  self:adopt(scripts)
end

---Runs `setup`; or else goes on from the save, and runs `loaded`.
---@param overrides table<string, any> of the params, already checked
function Scene:set_up(overrides)
  local save, hooks = self.save, self.scripts.definition
  self.save, self.options.params = nil, overrides
  for name, value in pairs(overrides) do
    self.world.params[name] = value
  end
  if save then save:restore(self, overrides) end
  local hook = hooks[save and "loaded" or "setup"]
  if hook and self.options.setup ~= false then self.internals.core.perform(hook, self.world) end
end

---Runs the scripts again and, if all is well, swaps them in.
---@return true? ok
---@return string summary or, on failure, "file:line: why"
function Scene:reload()
  if self.internals.core.busy() then misuse.raise "a world cannot reload from inside a callback" end
  local reload = require("wits.reload").begin(self, Scripts.new(self), sources.new(self.disk))
  local reason = reload:prepare()
  if reason then
    self.failed = reload
    self.scripts:reclaim_strings()
    return nil, reason
  end
  local summary, fault = reload:apply()
  if fault then error(fault, 0) end
  return true, summary
end

---@param module string
---@return any export
function Scene:require(module)
  local scripts = self.scripts
  local ok, result = scripts:call_limited(scripts.require, module)
  if not ok then error(result, 0) end
  return result
end

---@return table
function Scene:report()
  local report = self.scripts.definition.report
  if not report then return {} end
  local ok, result = self.internals.core.observe(report, self.world)
  if not ok then error(result, 0) end
  if result ~= nil and type(result) ~= "table" then
    local why = ("report must return a table, not a %s"):format(type(result))
    error(definition.blame(self.scripts, "report", why), 0)
  end
  return result or {}
end

---@param canvas table
---@return boolean ok
---@return string? message
---@return string? traceback
function Scene:draw(canvas)
  local draw = self.scripts.definition.draw
  if not draw then return true end
  local ok, message, traceback = self.internals.core.observe(draw, self.world, canvas)
  if ok then return true end
  return false, message, traceback
end

---The files to watch for a reload, each with its content as last read.
---@return wits.scene.File[]
function Scene:files()
  local all = { self.scripts.sources, self.map_sources }
  if self.failed then all = { self.failed.new.sources, self.failed.map_sources, all[1], all[2] } end
  local files, seen = {}, {}
  for _, each in ipairs(all) do
    for _, file in ipairs(each.list) do
      if not seen[file.path] then files[#files + 1] = file end
      seen[file.path] = true
    end
  end
  return files
end

---A script's text, as the last reload saw it even if that failed.
---@param name string as in messages, with or without Lua's leading "@"
---@return string?
function Scene:source(name)
  name = "@" .. name:gsub("^@", "")
  local chunk = self.failed and self.failed.new.chunks[name] or self.scripts.chunks[name]
  return chunk and chunk.text
end

local scenes = { keys = LOAD_KEYS }

---Loads a scene, or raises. A host may then attach its listeners, and must call `set_up`.
---@param path string a folder with main.lua, or one .lua file
---@param options? wits.LoadOptions
---@param files? wits.scene.Files
---@return wits.LoadedScene
function scenes.prepare(path, options, files)
  misuse.check_name(path, "the path of a scene")
  if options == nil then options = {} end
  misuse.check_keys(options, LOAD_KEYS, "the options of wits.load")
  for _, folder in ipairs(misuse.check_list(options.path or {}, "path")) do
    misuse.check_name(folder, "a folder in path")
  end
  local save = options.saved and require("wits.save.load").open(options.saved)
  if save then options = save:options(options) end
  local folder, name = locate(path)
  local disk, seed = files or sources.disk, options.seed or 1
  local self = setmetatable({
    main = paths.join(folder, name),
    name = name,
    folders = { folder, table.unpack(options.path or {}) },
    options = merged(options),
    globals = options.globals or {},
    seed = seed,
    limits = worlds.limits(options.limits),
    disk = disk,
    map_sources = sources.new(disk),
    relayed = {},
    save = save,
    drawing_stream = random.stream(-seed),
  }, Scene)
  self:start()
  return self
end

return scenes
