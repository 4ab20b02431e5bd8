-- wits.world: joins the core's world to the parts of one that are written in Lua.
local Brains = require "wits.brains"
local Input = require "wits.input"
local Roll = require "wits.roll"
local Tracer = require "wits.tracer"
local color = require "wits.color"
local core = require "wits.core"
local faults = require "wits.faults"
local misuse = require "wits.misuse"

---@class wits.Limits
---@field seconds? number for one callback
---@field agents? integer
---@field events? integer waiting in the queue; and as many again on timers
---@field memory? integer bytes
---@field script? integer bytes in one file

---@class wits.WorldOptions
---@field seed? integer 1 by default
---@field tick? number seconds; 1/60 by default
---@field bounds? number[] `{ x0, y0, x1, y1 }`
---@field map? string the path of a Tiled or Moving AI map
---@field threads? integer 1 by default
---@field limits? wits.Limits
---@field interactive? boolean whether someone is there to play; the window sets it
---@field on_fault? fun(fault: wits.Fault)
---@field on_transition? fun(agent: wits.Agent, from: string, to: string, event: string?)

---The side of a world that scripts do not see.
---@class wits.Inner
---@field world wits.World
---@field core wits.Core
---@field brains wits.Brains
---@field tracer wits.Tracer
---@field input wits.Input
---@field roll wits.Roll
---@field limits wits.Limits
---@field on_fault? fun(fault: wits.Fault)
---@field level? table
---@field scene? any
local Inner = {}
Inner.__index = Inner

local worlds = {}

worlds.keys = {
  seed = "number",
  tick = "number",
  bounds = "table",
  map = "string",
  threads = "number",
  limits = "table",
  interactive = "boolean",
  on_fault = "function",
  on_transition = "function",
}

local LIMITS =
  { seconds = 1, agents = 2000000, events = 4000000, memory = 2 << 30, script = 16 << 20 }

---@type table<wits.World, wits.Inner>
local inners = setmetatable({}, { __mode = "k" })

---@param world wits.World
---@return wits.Inner
function worlds.inner(world)
  local inner = inners[world]
  if not inner then misuse.raise("call a world's methods with a colon, as in world:step()") end
  return inner
end

---@param given wits.Limits?
---@return wits.Limits limits with the defaults filled in
function worlds.limits(given)
  local limits, types = {}, {}
  for key in pairs(LIMITS) do
    types[key] = "number"
  end
  misuse.check_keys(given or {}, types, "limits")
  for key, default in pairs(LIMITS) do
    local limit = given and given[key] or default
    if limit ~= limit or limit <= 0 then misuse.wrong("limits: " .. key, "above zero", limit) end
    limits[key] = limit
  end
  return limits
end

---@param level table? as the map reader gives it
function Inner:set_level(level)
  self.core.set_walls(level and level.walls)
  self.level, self.world.map = level, level and level.map
end

---@class wits.World
---@field params table<string, any> the scene's, with any overrides
---@field data table<any, any> the scene's lasting values
---@field map? wits.Map
---@field interactive boolean whether someone is there to play, as in the window; read-only
local World = {}

---The agent with that name; the oldest, if several have it.
---@param name string
---@return wits.Agent?
function World:find(name)
  local roll = worlds.inner(self).roll
  if type(name) ~= "string" then misuse.wrong("find: name", "a string", name) end
  return roll:find(name)
end

---@param key string SDL's name for it, in lower case
---@return boolean
function World:key_down(key) return worlds.inner(self).input:is_down(key) end

---True for the one tick after the key went down.
---@param key string
---@return boolean
function World:key_pressed(key) return worlds.inner(self).input:was_pressed(key) end

---The direction held on the arrow keys or WASD: each of dx and dy is -1, 0 or 1.
---@return integer dx, integer dy
function World:arrows() return worlds.inner(self).input:arrows() end

---Where the pointer is, in metres, and whether its button is down; nil without one.
---@return number? x, number? y, boolean? down
function World:pointer() return worlds.inner(self).input:pointer() end

---@param world wits.World
---@return wits.Input
local function writable_input(world)
  local inner = worlds.inner(world)
  if inner.core.observing() then misuse.raise("draw and report cannot change the world") end
  return inner.input
end

---Holds a key down, as a player would.
---@param key string
function World:press(key) writable_input(self):press(key) end

---@param key string
function World:release(key) writable_input(self):release(key) end

---Moves the pointer, as a player would; with no arguments, takes it away.
---@param x number?
---@param y number?
---@param down boolean?
function World:set_pointer(x, y, down) writable_input(self):point(x, y, down) end
World.point = World.set_pointer

---@param world wits.World
---@param method string
---@return any
local function scene_of(world, method)
  local scene = worlds.inner(world).scene
  if not scene then misuse.raise("%s needs a world from wits.load", method) end
  return scene
end

---Runs the scene's scripts again and swaps them in, or changes nothing and says why.
---@return true? reloaded
---@return string summary or the reason
function World:reload() return scene_of(self, "reload"):reload() end

---A module as the scene's scripts have it.
---@param module string
---@return any
function World:require(module) return scene_of(self, "require"):require(module) end

---What the scene's `report` returns; empty if it has none.
---@return table<string, number|string|boolean>
function World:report()
  local scene = worlds.inner(self).scene
  return scene and scene:report() or {}
end

---@param inner wits.Inner
---@return table<string, function> hooks what the binding calls in Lua
local function hooks_of(inner)
  return {
    color = color.parse,
    brain = function(brain) return inner.brains:resolve(brain) end,
    named = function(name, agent) inner.roll:add(name, agent) end,
    fault = function(...) return faults.report(inner, ...) end,
  }
end

local function assign(world, key, value)
  if key == "interactive" then misuse.raise("world.interactive is read-only") end
  rawset(world, key, value)
end

---@param inner wits.Inner
---@param options wits.WorldOptions
local function create_core(inner, options)
  local settings = setmetatable({ limits = inner.limits }, { __index = options })
  local methods, private = core.create(inner.world, settings, hooks_of(inner))
  for name, method in pairs(World) do
    methods[name] = method
  end
  methods.interactive = options.interactive or false
  setmetatable(inner.world, { __name = "wits.world", __index = methods, __newindex = assign })
  inner.core, inner.brains, inner.input = private, Brains.new(private), Input.new(private.steps)
  inner.tracer = Tracer.new(inner.world, private, inner.brains)
  inner.brains.tracer = inner.tracer
  private.set_on_transition(options.on_transition)
end

---@param options wits.WorldOptions?
---@param read (fun(path: string): string?, string?)? how to read the map's files
---@return wits.World
function worlds.new(options, read)
  if options == nil then options = {} end
  misuse.check_keys(options, worlds.keys, "world")
  local inner = setmetatable({
    world = { params = {}, data = {} },
    limits = worlds.limits(options.limits),
    on_fault = options.on_fault,
    roll = Roll.new(),
  }, Inner)
  create_core(inner, options)
  inners[inner.world] = inner
  if options.map then
    local level, problem = require("wits.map").read(options.map, read)
    if not level then misuse.raise("%s", problem) end
    inner:set_level(level)
  end
  return inner.world
end

return worlds
