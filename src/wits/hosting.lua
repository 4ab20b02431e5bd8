-- A scene as a host loads it: from the host's own files, heard by its listeners, and recorded.
local faults = require "wits.faults"
local misuse = require "wits.misuse"
local paths = require "wits.paths"
local scenes = require "wits.scene"
local sources = require "wits.scene.sources"
local tables = require "wits.tables"

---An engine's, which hear beside the scene's own.
---@class wits.Listeners
---@field transition? function
---@field fault? fun(agent: wits.Agent?, message: string, traceback: string)

local hosting = { keys = tables.merged(scenes.keys, { read = "function", record = "string" }) }

---@param first function?
---@param second function?
---@return function?
local function both(first, second)
  if not (first and second) then return first or second end
  return function(...)
    first(...)
    second(...)
  end
end

---@param internals wits.Internals
---@param listeners wits.Listeners
function hosting.listen(internals, listeners)
  local own, on_fault = internals.scene:world_options().on_transition, listeners.fault
  internals.core.set_on_transition(both(listeners.transition, own))
  if not on_fault then return end
  faults.listen(
    internals,
    function(fault) on_fault(fault.agent, fault.message, fault.traceback) end
  )
  internals.on_fault = internals.on_fault or function() end -- the engine's listener has handled it
end

---@param read fun(path: string): string?, string?
---@return wits.scene.Files
local function files_of(read)
  local function checked(path)
    local content, reason = read(paths.tidy(path)) -- an archive takes neither "." nor ".."
    if not content then return nil, tostring(reason or path .. ": the host has no such file") end
    if type(content) == "string" then return content end
    misuse.wrong(("what read gives for '%s'"):format(path), "a string or nil", content)
  end
  return { read = checked }
end

---@param path string
---@param options wits.LoadOptions
---@param files wits.scene.Files
---@param attach? fun(world: wits.World): wits.Listeners
---@param recorder? wits.HostRecorder
---@return wits.World
local function load(path, options, files, attach, recorder)
  local scene = scenes.prepare(path, options, files)
  if recorder then recorder:attach(scene.internals) end
  local listeners = attach and attach(scene.world)
  if listeners and recorder then recorder:wrap_listeners(listeners) end
  if listeners then hosting.listen(scene.internals, listeners) end
  scene:set_up(options.params or {})
  return scene.world
end

---Anything else is left to be refused later.
---@param given any a path, or a list of them
---@return any
local function normal(given)
  if type(given) == "string" then return paths.normal(given) end
  if type(given) ~= "table" then return given end
  local list = tables.merged(given)
  for position, path in ipairs(list) do
    if type(path) == "string" then list[position] = paths.normal(path) end
  end
  return list
end

---Loads a scene and sets it up, or raises.
---@param path string a folder with main.lua, or one .lua file
---@param given? wits.LoadOptions
---@param attach? fun(world: wits.World): wits.Listeners is called before any callback runs
---@return wits.World
function hosting.load(path, given, attach)
  if given == nil then given = {} end
  misuse.check_keys(given, hosting.keys, "the options of wits.load")
  local options, files = tables.merged(given), given.read and files_of(given.read) or sources.disk
  options.read, options.record = nil, nil
  path, options.path, options.map = normal(path), normal(options.path), normal(options.map)
  if not given.record then return load(path, options, files, attach) end

  local recorder = require("wits.recording").new(given.record)
  options = recorder:take_options(options, attach ~= nil)
  files = recorder:wrap_files(files)
  local world = recorder:as_script(load)(path, options, files, attach, recorder)
  recorder:start(path)
  if not attach then recorder:expose_world() end
  return world
end

return hosting
