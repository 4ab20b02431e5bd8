-- wits.world: joins the core's world to the parts of one that are written in Lua.
local MachineRegistry = require "wits.machine.registry"
local CodeNames = require "wits.scene.code_names"
local Input = require "wits.input"
local Tracer = require "wits.tracer"
local color = require "wits.color"
local core = require "wits.core"
local faults = require "wits.faults"
local handles = require "wits.handles"
local hash = require "wits.hash"
local misuse = require "wits.misuse"

---The side of a world that scripts do not see.
---@class wits.Internals
---@field world wits.World
---@field core wits.Core
---@field machines wits.MachineRegistry
---@field tracer wits.Tracer
---@field input wits.Input
---@field code_names wits.CodeNames
---@field limits wits.Limits
---@field on_fault? fun(fault: wits.Fault)
---@field on_sometimes? fun(name: string) hears when one of the scene's first holds
---@field fault_listeners wits.FaultListener[]
---@field recorded_fault? wits.Fault what to report in place of the next fault
---@field map_copies? wits.MapCopies
---@field level? wits.map.Level
---@field terrains wits.Terrain[]
---@field cell? number
---@field pick_watch? wits.PickWatch
---@field recorder? wits.HostRecorder
---@field scene? any a wits.LoadedScene
local Internals = {}
Internals.__index = Internals

local worlds = {}

worlds.keys = {
  seed = "number",
  tick = "number",
  bounds = "table",
  map = "string",
  cell = "number",
  terrain = "table",
  threads = "number",
  limits = "table",
  interactive = "boolean",
  on_fault = "function",
  on_transition = "function",
}

local LIMITS = {
  seconds = 1,
  agents = core.default_agents,
  events = core.default_events,
  memory = 2 << 30,
  script = 16 << 20,
}

---@type table<wits.World, wits.Internals>
local internals_by_world = setmetatable({}, { __mode = "k" })

---@param world wits.World
---@return wits.Internals
function worlds.internals(world)
  local internals = internals_by_world[world]
  if not internals then misuse.raise("call a world's methods with a colon, as in world:step()") end
  return internals
end

---For the functions of `wits` that take an agent first.
---@param agent wits.Agent
---@param caller string the function's name, for the message
---@return wits.Core
function worlds.core_of(agent, caller)
  if not misuse.is_a(agent, "agent") then misuse.wrong(caller .. ": agent", "an agent", agent) end
  return internals_by_world[agent.world].core
end

---@param given wits.Limits?
---@return wits.Limits limits with the defaults filled in
function worlds.limits(given)
  local limits, types = {}, {}
  for key in pairs(LIMITS) do
    types[key] = "number"
  end
  misuse.check_keys(given or {}, types, "limits")
  for _, key in ipairs(misuse.keys(LIMITS)) do
    local limit = given and given[key] or LIMITS[key]
    if limit ~= limit or limit <= 0 then misuse.wrong("limits: " .. key, "above zero", limit) end
    limits[key] = limit
  end
  return limits
end

---@param terrains wits.Terrain[] those that the level was read with
---@param level wits.map.Level?
---@param is_edit boolean? whether it is a new version of the present level, whose changes it keeps
---@return integer cells how many lost a change made at run time
---@return integer fields how many in `world.map` did
function Internals:set_level(terrains, level, is_edit)
  local old, copies, map = self.level, self.map_copies, level and level.map
  local walls, links = level and level.walls, level and level.links or {}
  local cells = self.core.set_level(terrains, walls, links, old and old.walls, is_edit)
  self.terrains, self.level = terrains, level
  if old and old.map == map then return cells, 0 end
  local map_merge = require "wits.reload.map_merge"
  self.world.map, self.map_copies = map, map and map_merge.copy(map)
  if not (old and copies) then return cells, 0 end
  return cells, map_merge.merge(copies, old.map, is_edit and map or nil)
end

-- The methods that the binding does not have. types/world.lua describes them.
local World = {}

function World:hash() return hash.of(worlds.internals(self)) end

local LINK, Link = { __name = "wits.link" }, {}

function Link:remove()
  if not misuse.is_a(self, "link") then
    misuse.raise("call a link's methods with a colon, as in link:remove()")
  end
  local link = handles.unwrap(self)
  worlds.internals(link.world).core.remove_link(link.id)
end

---@param world wits.World
---@param id integer
---@return wits.Link
function worlds.link_handle(world, id)
  return handles.wrap(setmetatable({ world = world, id = id }, LINK), Link)
end

function World:link(from, to, options)
  return worlds.link_handle(self, worlds.internals(self).core.add_link(from, to, options))
end

function World:key_down(key) return worlds.internals(self).input:is_down(key) end

function World:key_pressed(key) return worlds.internals(self).input:was_pressed(key) end

function World:arrows() return worlds.internals(self).input:arrows() end

function World:pointer() return worlds.internals(self).input:pointer() end

---@param world wits.World
---@return wits.Input
local function writable_input(world)
  local internals = worlds.internals(world)
  if internals.core.observing() then
    misuse.raise("draw, report and properties cannot change the world")
  end
  return internals.input
end

function World:press(key) writable_input(self):press(key) end

function World:release(key) writable_input(self):release(key) end

function World:set_pointer(x, y, down) writable_input(self):set_pointer(x, y, down) end

---@param world wits.World
---@param method string
---@return wits.LoadedScene
local function scene_of(world, method)
  local scene = worlds.internals(world).scene
  return scene or misuse.raise("%s needs a world from wits.load", method)
end

function World:reload() return scene_of(self, "reload"):reload() end

function World:save() return require "wits.save"(scene_of(self, "save")) end

function World:require(module) return scene_of(self, "require"):require(module) end

function World:report()
  local scene = worlds.internals(self).scene
  return scene and scene:report() or {}
end

---@param internals wits.Internals
---@return table<string, function> hooks what the binding calls in Lua
local function hooks_of(internals)
  return {
    color = color.parse,
    brain = function(brain) return internals.machines:resolve(brain) end,
    fault = function(...) return faults.report(internals, ...) end,
  }
end

local function assign(world, key, value)
  if key == "interactive" then misuse.raise("world.interactive is read-only") end
  rawset(world, key, value)
end

---@param internals wits.Internals
---@param options wits.WorldOptions
local function create_core(internals, options)
  local settings = setmetatable({ limits = internals.limits }, { __index = options })
  local methods, private = core.create(internals.world, settings, hooks_of(internals))
  for name, method in pairs(World) do
    methods[name] = method
  end
  methods.interactive = options.interactive or false
  setmetatable(internals.world, { __name = "wits.world", __index = methods, __newindex = assign })
  internals.core, internals.machines, internals.input =
    private, MachineRegistry.new(private), Input.new(private.steps)
  internals.tracer = Tracer.new(internals.world, private, internals.machines)
  internals.machines.tracer = internals.tracer
  private.set_on_transition(options.on_transition)
end

---@param options wits.WorldOptions?
---@param read (fun(path: string): string?, string?)? how to read the map's files
---@return wits.World
function worlds.new(options, read)
  if options == nil then options = {} end
  misuse.check_keys(options, worlds.keys, "world")
  local internals = setmetatable({
    world = { params = {}, data = {} },
    limits = worlds.limits(options.limits),
    terrains = core.list_terrains(options.terrain),
    cell = options.cell,
    on_fault = options.on_fault,
    fault_listeners = {},
    code_names = CodeNames.new(),
  }, Internals)
  create_core(internals, options)
  internals_by_world[internals.world] = internals
  if options.map then
    local level, problem =
      require("wits.map").read(options.map, read, internals.terrains, options.cell)
    if not level then misuse.raise("%s", problem) end
    internals:set_level(internals.terrains, level)
  elseif internals.terrains[1] then
    internals:set_level(internals.terrains)
  end
  return internals.world
end

return worlds
