-- Records the calls that cross between a host and its world: the host's calls of methods and of
-- scripts' callbacks, and the scripts' calls of the host's functions.
local Objects = require "wits.recording.objects"
local encoders = require "wits.recording.encoders"

local pack, plain = table.pack, Objects.plain

local REQUIRE = "C" .. plain "require"

local calls = {}

---The recorder whose world's scripts are running, if any are.
---@type wits.HostRecorder?
calls.running = nil

---A wrapper refers to no recorder, as the host's tables may outlive the world.
---@type table<function, function> from the host's function to its wrapper, and from that to itself
local wrappers = setmetatable({}, { __mode = "k" })

local function finish(ok, ...)
  if not ok then error((...), 0) end
  return ...
end

---Replaces the host's functions among the values with their wrappers.
---@param recorder wits.HostRecorder
---@param values wits.Values
---@param encoder wits.Encoder
---@return string encoded
local function encode(recorder, values, encoder)
  local parts = {}
  for i = 1, values.n do
    parts[i], values[i] = encoder(recorder.objects, values[i], i)
  end
  recorder.objects:settle()
  return table.concat(parts)
end

---@param recorder wits.HostRecorder
---@param start string of the operation, up to its result
---@param arguments string
local function write_call(recorder, start, arguments, ok, result)
  local objects = recorder.objects
  local is_named = ok and objects.watch.is_object(result) and not objects:number_of(result)
  local number = is_named and objects:number(result) or "n"
  recorder.journal:add(start .. number .. arguments .. ".")
  if is_named then recorder.exposure:add(result) end
end

---@param recorder wits.HostRecorder
---@param start string of the operation, up to its result
---@param fn function
---@param values wits.Values its arguments
---@param encoder wits.Encoder
local function make_call(recorder, start, fn, values, encoder)
  local outer = recorder.scanner:enter(values)
  local arguments = recorder:attempt(encode, values, encoder)
  local results = pack(pcall(fn, table.unpack(values, 1, values.n)))
  recorder.scanner:leave(outer)
  recorder:attempt(write_call, start, arguments, results[1], results[2])
  if start == REQUIRE and results[1] then recorder:attempt(recorder.expose_module, results[2]) end
  return finish(table.unpack(results, 1, results.n))
end

---@param name string
---@param method function
---@param kept integer as in wits.recording.methods
---@param recorder_of fun(receiver: any): wits.HostRecorder?
---@return function
function calls.of_method(name, method, kept, recorder_of)
  local start, encoder = "C" .. plain(name), encoders.of_method(name, kept)
  return function(...)
    local recorder = recorder_of((...))
    if not (recorder and recorder:is_hosts_turn()) then return method(...) end
    local fn = name == "require" and recorder:as_script(method) or method
    return make_call(recorder, start, fn, pack(...), encoder)
  end
end

---What the host gets for a script's function, which the replay has to run as well.
---@param recorder wits.HostRecorder
---@param callback function
---@return function
local function of_callback(recorder, callback)
  if recorder.callbacks[callback] then return recorder.callbacks[callback] end
  local as_script = recorder:as_script(function(_, ...) return callback(...) end)
  local function wrapper(...)
    if not recorder:is_hosts_turn() then return callback(...) end
    return make_call(recorder, "B", as_script, pack(callback, ...), encoders.kept)
  end
  recorder.objects:find(callback)
  recorder.callbacks[callback] = wrapper
  return wrapper
end

---@param recorder wits.HostRecorder
---@param arguments wits.Values
---@return wits.Values given what the host's function gets for them
local function write_question(recorder, wrapper, arguments)
  local objects, given, subject = recorder.objects, { n = arguments.n }, nil
  objects:refer(wrapper)
  for i = 1, arguments.n do
    subject = subject or objects.internals and objects.internals.core.id_of(arguments[i])
    recorder.exposure:add(arguments[i])
  end
  -- It is counted first: after an overrun between these two lines, a spare R does no harm.
  objects.arguments, recorder.questions = arguments, recorder.questions + 1
  recorder.journal:add("Q" .. plain(objects:number_of(wrapper)) .. plain(subject) .. ".")
  for i = 1, arguments.n do
    local is_callback = type(arguments[i]) == "function" and not wrappers[arguments[i]]
    given[i] = is_callback and of_callback(recorder, arguments[i]) or arguments[i]
  end
  objects:settle()
  return given
end

---@param recorder wits.HostRecorder
---@param results wits.Values as from pcall
local function write_answer(recorder, results)
  recorder.journal:add("R" .. encode(recorder, results, encoders.kept) .. ".")
  recorder.questions = recorder.questions - 1
end

---@param recorder wits.HostRecorder
local function ask(recorder, wrapper, fn, arguments)
  local outer, outer_arguments = recorder.scanner:enter(arguments, fn), recorder.objects.arguments
  local depth = recorder:suspend_scripts()
  local given = recorder:attempt(write_question, wrapper, arguments) or arguments
  local results = pack(pcall(fn, table.unpack(given, 1, given.n)))
  recorder:attempt(recorder.write_assignments)
  recorder:attempt(write_answer, results)
  recorder.objects.arguments = outer_arguments
  recorder:set_depth(depth)
  recorder.scanner:leave(outer)
  return finish(table.unpack(results, 1, results.n))
end

---What scripts call in place of one of the host's functions.
---@param fn function
---@return function
function calls.intercept(fn)
  if wrappers[fn] then return wrappers[fn] end
  local function wrapper(...)
    local recorder = calls.running
    if not recorder then return fn(...) end
    return ask(recorder, wrapper, fn, pack(...))
  end
  wrappers[fn], wrappers[wrapper] = wrapper, wrapper
  return wrapper
end

return calls
