-- One world's Lua 5.4, and the requests that pass between it and the game.
--
-- Each world has a Lua state to itself. So the game's functions are held only through the world's
-- proxies, and a world that the game drops is collected even if those functions refer to it.
local PACKAGE = (...):match "^.*%."
local ffi = require "ffi"
local jit = require "jit"
local Handles = require(PACKAGE .. "handles") ---@type wits.jit.Handles
local library = require(PACKAGE .. "library")
local messages = require(PACKAGE .. "messages")

local newproxy, unpack = rawget(_G, "newproxy"), rawget(_G, "unpack")

local OK, NO_AGENT = 0, 5
local DEEPEST_REQUEST = 40 -- each takes room on the C stack, whose end is a crash
local SLOTS_FOR_AN_ANSWER = 48
local OWN_FILES = debug.getinfo(1, "S").source:match "^(.-)[^/\\]*$"

---@class wits.jit.Runtime
---@field number integer
---@field pointer any a wits_runtime, or nil once it is closed
---@field world any a wits_world, likewise
---@field handles wits.jit.Handles
---@field private is_in_use? boolean by a request
---@field private finalizer userdata
local Runtime = {}
Runtime.__index = Runtime

---@type table<integer, wits.jit.Runtime>
local runtimes = setmetatable({}, { __mode = "v" })
local last_number, depth = 0, 0

---The runtime that is serving the innermost request.
---@type wits.jit.Runtime
local serving

---True throughout a request, but for the game's own functions. A finalizer may run meanwhile, and
---must not disturb the messages.
local is_busy = false

local function pack(...) return { n = select("#", ...), ... } end

---@param frame debuginfo?
---@return boolean whether it is this module's, or a C function's such as pcall
local function is_ours(frame)
  return frame ~= nil and (frame.what == "C" or frame.source:match "^(.-)[^/\\]*$" == OWN_FILES)
end

---Raises an error at the game's line, unless it has a line of its own or of a script's.
---@param problem any
function Runtime.raise(problem)
  if type(problem) ~= "string" then error(problem, 0) end
  problem = problem:gsub("^<libwits>[^:]*:%d+: ", "")
  if problem:find "^[^\n]-:%d+: " then error(problem, 0) end
  local level = 2
  while is_ours(debug.getinfo(level, "S")) do
    level = level + 1
  end
  error(problem, level)
end

-- The scene's requests ----------------------------------------------------------------------------

local answers = { text = function(object) return pack(tostring(object)) end }

function answers.call(fn, ...) return pack(fn(...)) end

function answers.get(object, key) return pack(object[key]) end

function answers.length(object) return pack(#object) end

function answers.set(object, key, value)
  object[key] = value
  return pack()
end

function answers.entries(object)
  local entries = { n = 0 }
  for i, key in ipairs(messages.sorted_keys(object)) do
    entries.n, entries[2 * i - 1], entries[2 * i] = 2 * i, key, object[key]
  end
  return entries
end

---Makes the changes that a function made to its arguments in the script's own tables.
---@param copies table<table, wits.jit.Copy>
local function write_back(copies)
  for copy, source in pairs(copies) do
    for key in pairs(source.fields) do
      if rawequal(rawget(copy, key), nil) then source.original[key] = nil end
    end
    for _, key in ipairs(messages.sorted_keys(copy)) do
      local old, new = source.fields[key], rawget(copy, key)
      local are_nans = not (rawequal(old, old) or rawequal(new, new))
      if not (rawequal(old, new) or are_nans) then source.original[key] = new end
    end
  end
end

local host = ffi.new "wits_host"

---The latest reply, whose strings the library reads after the callback has returned.
local kept = {}

---@param values wits.jit.Values
---@param copies_tables boolean
local function write_reply(values, copies_tables)
  kept[1], is_busy = values, true
  messages.write(host.reply, serving.handles, values, copies_tables)
end

local function answer()
  local name, handles = ffi.string(host.request), serving.handles
  local values, copies = messages.read(host.arguments, handles)
  is_busy = false
  serving:sweep_if_due()
  if copies then
    handles.originals = setmetatable({}, { __index = handles.originals })
    for copy, source in pairs(copies) do
      handles.originals[copy] = source.original
    end
  end
  local results = answers[name](unpack(values, 1, values.n))
  if copies then write_back(copies) end
  write_reply(results, name == "call")
end

---@return boolean ok
local function try_answer()
  local originals = serving.handles.originals
  local ok, problem = pcall(answer)
  serving.handles.originals = originals
  if not ok then write_reply(pack(problem), false) end
  return ok
end

local reply_of_host = host.reply

---The module's only callback, since LuaJIT has room for few and collects none. No error may leave
---it, as that would unwind the library's frames. So it takes no argument either: making a cdata
---could run a finalizer, which could raise.
local function on_request()
  local has_replied, ok = pcall(try_answer)
  is_busy = true
  if not has_replied then reply_of_host.count = 0 end
  return has_replied and ok
end
jit.off(on_request)
host.answer = on_request

-- The game's requests -----------------------------------------------------------------------------

local arguments, reply = ffi.new "wits_message", ffi.new "wits_message"

---LuaJIT aborts with "bad callback" if compiled code calls C and that calls back. So this stays
---interpreted, and the call must not become a tail call.
local function send(pointer, name)
  unpack(kept, 1, SLOTS_FOR_AN_ANSWER) -- a full stack raises here, and not on entering the callback
  local status = library.wits_runtime_request(pointer, name, arguments, reply)
  return status
end
jit.off(send)

local function exchange(name, values)
  messages.write(arguments, serving.handles, values, true)
  local status = send(serving.pointer, name)
  local results = messages.read(reply, serving.handles)
  if status ~= OK then error(results[1], 0) end
  return results
end

---@param name string
---@param values wits.jit.Values
---@return wits.jit.Values
function Runtime:request_list(name, values)
  if not self.pointer then Runtime.raise "this world has been destroyed" end
  if is_busy then Runtime.raise "a finalizer cannot use wits in the middle of another call" end
  if depth >= DEEPEST_REQUEST then
    Runtime.raise "calls between the game and its scripts are nested too deep"
  end
  local outer, was_in_use = serving, self.is_in_use
  serving, depth, is_busy, self.is_in_use = self, depth + 1, true, true
  local ok, results = pcall(exchange, name, values)
  serving, depth, is_busy, self.is_in_use = outer, depth - 1, false, was_in_use
  if not ok then Runtime.raise(results) end
  return results
end

local position = ffi.new "float[2]"

---@private
function Runtime:sweep()
  local function is_gone(proxy)
    local id = rawget(proxy, "wits_id")
    return id and library.wits_get_position(self.world, id, position) == NO_AGENT
  end
  self.handles:sweep(function(name, values) return self:request_list(name, values) end, is_gone)
end

function Runtime:sweep_if_due()
  if self.handles:is_sweep_due() and self.pointer and not is_busy then self:sweep() end
end

---@param name string
---@return any ...
function Runtime:request(name, ...)
  self:sweep_if_due()
  local results = self:request_list(name, pack(...))
  return unpack(results, 1, results.n)
end

-- Opening and closing -----------------------------------------------------------------------------

---@return boolean closed false during one of its callbacks
function Runtime:close()
  if self.is_in_use or library.wits_runtime_close(self.pointer) ~= OK then return false end
  self.pointer, self.world = nil, nil
  return true
end

---@return wits.jit.Runtime
function Runtime.open()
  last_number = last_number + 1
  local self = { number = last_number, handles = Handles.new(), finalizer = newproxy(true) }
  runtimes[self.number] = setmetatable(self, Runtime)
  getmetatable(self.finalizer).__gc = function() self:close() end
  local pointer = library.wits_runtime_open(host)
  if pointer == nil then Runtime.raise "not enough memory" end
  self.pointer = pointer
  return self
end

---@param number integer
---@return wits.jit.Runtime
function Runtime.numbered(number)
  return runtimes[number] or Runtime.raise "this table's world has been collected"
end

return Runtime
