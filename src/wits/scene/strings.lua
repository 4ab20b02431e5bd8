-- A Lua state has one metatable for all its strings, which the host shares with every scene. So
-- each scene gets a metatable of its own to change, and the real one forwards to that of whichever
-- script is running. Finding the script takes time, so this starts only once a scene needs it.
local misuse = require "wits.misuse"
local sandbox = require "wits.sandbox"
local tables = require "wits.tables"

local strings = {}

local DEEPEST_CALLER = 8 -- far enough to see a script through the library's own functions

local real = debug.getmetatable ""

---@class wits.scene.StringOwners whose metatable applies where
---@field host table the metatable for code that belongs to no scene
---@field forwarded table<string, true> the metamethods that are being forwarded
---@field by_globals table<table, table> a scene's globals -> its metatable
---@field by_source table<string, table> a chunk's name -> that of the last scene to load it
---@field by_function table<function, table|string> a metatable if it is certain, or a chunk's name
---@field addresses table<table, fun(value: any): integer> by a scene's metatable

---@return wits.scene.StringOwners
local function take_over()
  local library = require "string" -- in an engine, the global is a copy
  if real.__index == library then
    real.__index = setmetatable(tables.merged(library, sandbox.string), { __index = library })
  end
  return {
    host = tables.merged(real),
    forwarded = {},
    addresses = setmetatable({}, { __mode = "k" }),
    by_globals = setmetatable({}, { __mode = "k" }),
    by_source = setmetatable({}, { __mode = "v" }),
    by_function = setmetatable({}, { __mode = "k" }),
  }
end

-- Test frameworks load this file many times, and all the copies must agree.
local registry = debug.getregistry()
registry["wits.strings"] = registry["wits.strings"] or take_over()
---@type wits.scene.StringOwners
local owners = registry["wits.strings"]

---@param fn function
---@return table|string
local function owner_of(fn)
  local info = debug.getinfo(fn, "Su")
  for index = 1, info.nups do
    local name, value = debug.getupvalue(fn, index)
    if name == "_ENV" and owners.by_globals[value] then return owners.by_globals[value] end
  end
  return info.source
end

---@param caller function?
---@return table
local function metatable_for(caller)
  if not caller then return owners.host end
  local owner = owners.by_function[caller]
  if not owner then
    owner = owner_of(caller)
    owners.by_function[caller] = owner
  end
  return type(owner) == "table" and owner or owners.by_source[owner] or owners.host
end

---The metatable of the code that set off a metamethod. Only a metamethod may call this.
---@return table
local function callers_metatable() return metatable_for(sandbox.caller(3)) end

-- `format` is a method of all strings, so it too has to find the scene that it is working for.
sandbox.set_addresses(function(value)
  for level = 3, DEEPEST_CALLER do
    local caller = sandbox.caller(level)
    if not caller then return nil end
    local address_of = owners.addresses[metatable_for(caller)]
    if address_of then return address_of(value) end
  end
end)

---Says what the scripts of a scene are to see as addresses.
---@param metatable table the scene's
---@param address_of fun(value: any): integer
function strings.set_addresses(metatable, address_of) owners.addresses[metatable] = address_of end

local function forward_index(text, key)
  local index = callers_metatable().__index
  if type(index) == "function" then return index(text, key) end
  if index == nil then error("attempt to index a string value", 2) end
  return index[key]
end

local VERBS = {
  __call = "call",
  __concat = "concatenate",
  __lt = "compare",
  __le = "compare",
  __newindex = "index",
}

---Where the caller has no such metamethod, this does what Lua does without one.
---@param event string
---@return function
local function forwarder(event)
  return function(...)
    local handler = callers_metatable()[event]
    if handler and handler == owners.host[event] then
      return misuse.on_behalf(event, handler, ...)
    end
    if handler then return handler(...) end
    local text, other = ...
    if event == "__tostring" then return text end
    local is_operator = event ~= "__call" and event ~= "__newindex"
    handler = is_operator and type(other) ~= "string" and (debug.getmetatable(other) or {})[event]
    if handler then return handler(...) end
    error(("attempt to %s a string value"):format(VERBS[event] or "operate on"), 2)
  end
end

local EVENTS = {}
local NAMES = "add band bnot bor bxor call concat div idiv index le lt mod mul newindex pairs pow "
  .. "shl shr sub tostring unm"
for name in NAMES:gmatch "%S+" do
  EVENTS["__" .. name] = true
end

---@param event any
local function forward(event)
  if owners.forwarded[event] or not EVENTS[event] then return end
  owners.forwarded[event], owners.host[event] = true, real[event]
  real[event] = event == "__index" and forward_index or forwarder(event)
end

-- Notices each metamethod that a scene sets. The name hides this from scripts.
local WATCH_NEW_EVENTS = {
  __name = "wits.strings",
  __index = owners.host,
  __newindex = function(metatable, event, handler)
    forward(event)
    rawset(metatable, event, handler)
  end,
}

---A scene's own metatable for strings.
---@param globals table
---@return table
function strings.new_metatable(globals)
  local metatable = { __index = globals.string }
  owners.by_globals[globals] = metatable
  return setmetatable(metatable, WATCH_NEW_EVENTS)
end

---Readies a scene's metatable for a script that is about to get hold of it.
---@param metatable table
---@return table metatable
function strings.expose(metatable)
  forward "__index"
  return metatable
end

---@param line string one that starts with "--"
---@return string? # nothing, which keeps it, if code may follow the end of a long comment
local function drop_comment(line) return not line:find "%]=*%]" and "\n" or nil end

---Lua cannot report a write to a field that exists, so the text has to tell: true if it uses the
---word `string` other than to call one of its functions or to test a type. A false alarm, as from a
---message, costs only a little time.
---@param text string
---@return boolean
local function may_change_library(text)
  if not text:find("string", 1, true) then return false end
  text = ("\n" .. text):gsub("\n[ \t]*%-%-[^\r\n]*", drop_comment)
  if text:find "function%s+string%f[^%w_]" then return true end
  local rest = text:gsub("string%.[%w_]+%s*[(\"']", " "):gsub("[=~]=%s*[\"']string", " ")
  return rest:find "%f[%w_]string%f[^%w_]" ~= nil
end

---Call this before a script with this text runs.
---@param text string
function strings.prepare_for(text)
  if not owners.forwarded.__index and may_change_library(text) then forward "__index" end
end

---Has the functions of a chunk follow a scene's metatable, even those that name no global.
---@param source string the chunk's name
---@param metatable table
function strings.adopt(source, metatable) owners.by_source[source] = metatable end

return strings
