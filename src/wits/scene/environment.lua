-- The globals that a scene's scripts see. Each load gets its own copy of every library table.
local key_order = require "wits.scene.key_order"
local misuse = require "wits.misuse"
local random = require "wits.scene.random"
local sandbox = require "wits.sandbox"
local simulated_os = require "wits.scene.clock"
local strings = require "wits.scene.strings"
local tables = require "wits.tables"

local environment = {}

local BASE = "_VERSION assert error ipairs pcall rawequal rawget rawlen rawset select tonumber type"

-- Portable libraries ask for these even inside their functions, to learn which Lua they are on.
local PROBES = "bit bit32 getfenv jit loadstring love setfenv unpack"

local WITHHELD = { io = true, dofile = true, loadfile = true }

-- The same on every platform, so that no script runs differently for it.
local PACKAGE_CONFIG = "/\n;\n?\n!\n-\n"

local merged = tables.merged

---@param scripts wits.scene.Scripts
---@return table
local function math_library(scripts)
  local scene = scripts.scene
  local while_loading = random.stream(scene.seed)
  local function source()
    if scripts:is_loading() then return while_loading end
    return scene:random_source()
  end
  return merged(math, sandbox.math, {
    random = function(...) return (random.draw(source(), ...)) end,
    -- The world's seed alone decides the world's stream.
    randomseed = function(...)
      local first, second = random.seeds(scene.seed, ...)
      if scripts:is_loading() then while_loading:seed(first, second) end
      return first, second
    end,
  })
end

local COLLECTOR_ANSWERS = {
  collect = 0,
  stop = 0,
  restart = 0,
  step = true,
  isrunning = true,
  incremental = "incremental",
  generational = "incremental",
  setpause = 200,
  setstepmul = 100,
}

---The collector belongs to the host, so this answers as Lua would and changes nothing.
local function collect_garbage(option)
  if option == "count" then return collectgarbage "count" end
  return COLLECTOR_ANSWERS[option or "collect"]
    or misuse.raise("collectgarbage: invalid option %s", misuse.describe(option))
end

---@param scripts wits.scene.Scripts
---@return table
local function wits_library(scripts)
  local library = {}
  for name, value in sandbox._G.pairs(require "wits") do
    library[name] = type(value) == "table" and setmetatable(merged(value), getmetatable(value))
      or value
  end
  local new_machine = library.machine
  function library.machine(...) return (scripts:record(new_machine(...))) end
  function library.world(options) return (scripts.scene:new_world(options)) end
  function library.load() misuse.raise "a scene's scripts cannot load another scene" end
  return library
end

---@param scripts wits.scene.Scripts
---@param globals table
local function add_functions(scripts, globals)
  local metatable_of = globals.getmetatable
  function globals.getmetatable(value)
    if type(value) == "string" then return strings.expose(scripts.string_metatable) end
    return metatable_of(value)
  end
  function globals.load(chunk, name, mode, ...)
    if select("#", ...) == 0 then return scripts:compile_text(chunk, name, mode, globals) end
    return scripts:compile_text(chunk, name, mode, ...)
  end
  function globals.require(name) return (scripts:require(name)) end
  function globals.warn() end
  globals.collectgarbage = collect_garbage
end

---@param scripts wits.scene.Scripts
---@param globals table
local function make_strict(scripts, globals)
  local function refuse(name, advice)
    if WITHHELD[name] then misuse.raise("unknown global '%s': scripts cannot use files", name) end
    local known = {}
    for each in pairs(scripts.declared) do
      if type(each) == "string" then known[#known + 1] = each end
    end
    table.sort(known)
    misuse.raise("%s%s", misuse.unknown("global", tostring(name), known), advice)
  end
  local probes = {}
  for name in PROBES:gmatch "%S+" do
    probes[name] = true
  end
  setmetatable(globals, {
    __index = function(_, name)
      if not (scripts.declared[name] or probes[name] or scripts:is_loading()) then
        refuse(name, "")
      end
    end,
    __newindex = function(_, name, value)
      if not (scripts.declared[name] or scripts:is_loading()) then
        refuse(name, ": declare it at the top of a script, or make it local")
      end
      rawset(globals, name, value)
      scripts.declared[name] = true
      if scripts:is_loading() then scripts.snapshot:amend(globals, name) end
    end,
  })
end

---@param scripts wits.scene.Scripts
---@return table globals
---@return table<string, any> loaded what `require` knows from the start
function environment.new(scripts)
  local loaded = {
    coroutine = merged(coroutine, sandbox.coroutine),
    debug = { traceback = debug.traceback, getinfo = sandbox.debug.getinfo },
    math = math_library(scripts),
    os = simulated_os(function() return scripts:is_loading() and 0.0 or scripts.scene:time() end),
    package = { path = "?.lua;?/init.lua", cpath = "", config = PACKAGE_CONFIG, preload = {} },
    string = merged(string, sandbox.string),
    table = merged(table, sandbox.table),
    utf8 = merged(utf8),
  }
  loaded.string.dump = nil
  local globals = merged(sandbox._G, loaded)
  for name in BASE:gmatch "%S+" do
    globals[name] = _G[name]
  end
  add_functions(scripts, globals)
  loaded._G, loaded.package.loaded, loaded.wits = globals, loaded, wits_library(scripts)
  key_order.name_libraries(loaded, scripts.scene.globals)
  for name, value in pairs(scripts.scene.globals) do
    globals[name] = value
  end
  globals._G = globals
  make_strict(scripts, globals)
  return globals, loaded
end

---Some libraries take note of `io.stdout` as they load, for the few of their functions that
---print. Such a script alone sees an `io`, with nothing in it that works.
---@param text string
---@param globals table
---@return table globals for that script
function environment.for_script(text, globals)
  if not (text:find("io.std", 1, true) and text:find "[=,(] ?io%.std") then return globals end
  local inert, rest = { stdout = {}, stderr = {} }, { __index = globals, __newindex = globals }
  return setmetatable({ io = inert, _G = setmetatable({ io = inert }, rest) }, rest)
end

return environment
