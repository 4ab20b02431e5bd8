-- Records the calls that cross between a host and its world: the host's calls of methods and of
-- scripts' callbacks, and the scripts' calls of the host's functions.
local Objects = require "wits.recording.objects"
local handles = require "wits.handles"

local pack, plain = table.pack, Objects.plain

local WEAK_KEYS = { __mode = "k" }
local REQUIRE = "C" .. plain "require"

local calls = {}

---The recorder whose world's scripts are running, if any are.
---@type wits.HostRecorder?
calls.running = nil

---A wrapper refers to no recorder, as the host's tables may outlive the world.
---@type table<function, function> from the host's function to its wrapper, and from that to itself
local wrappers = setmetatable({}, WEAK_KEYS)

local function finish(ok, ...)
  if not ok then error((...), 0) end
  return ...
end

---A table that the world only reads is written as a copy, with what it holds to a depth of two.
---@param objects wits.RecordedObjects
---@param depth integer
---@return string encoded
local function describe(objects, value, depth)
  if handles.kind(value) then return (objects:refer(value)) end
  if type(value) ~= "table" or depth == 0 then return plain(value) or "n" end
  local parts = {}
  for key, item in next, value do
    if plain(key) then parts[#parts + 1] = plain(key) .. describe(objects, item, depth - 1) end
  end
  if getmetatable(value) then -- a point may work out its coordinates
    for _, key in ipairs { "x", "y" } do
      local ok, coordinate = pcall(function() return value[key] end)
      parts[#parts + 1] = ok and math.type(coordinate) and plain(key) .. plain(coordinate) or nil
    end
  end
  return "{" .. table.concat(parts) .. "."
end

---An agent keeps the values in `data`, but not that table itself.
---@param objects wits.RecordedObjects
---@return string encoded
---@return table options for the world to get
local function describe_spawn(objects, given)
  local options, data, fields = {}, {}, {}
  for key, value in next, given do
    if key ~= "data" then options[key] = value end
  end
  local encoded = describe(objects, options, 2)
  for key, value in next, given.data do
    local field, kept = objects:refer(value)
    fields[#fields + 1], data[key] = objects:refer(key) .. field, kept
  end
  options.data = data
  return encoded:sub(1, -2) .. plain "data" .. "{" .. table.concat(fields) .. "..", options
end

---Replaces the host's functions among the values with their wrappers.
---@param recorder wits.HostRecorder
---@param values wits.Values
---@param is_kept fun(position: integer): boolean
---@return string encoded
local function encode(recorder, values, is_kept, is_spawn)
  local objects, parts = recorder.objects, {}
  for i = 1, values.n do
    local value = values[i]
    if is_kept(i) then
      parts[i], values[i] = objects:refer(value)
    elseif is_spawn and i == 2 and type(value) == "table" and type(value.data) == "table" then
      parts[i], values[i] = describe_spawn(objects, value)
    else
      parts[i] = describe(objects, value, 2)
    end
  end
  objects:settle()
  return table.concat(parts)
end

local function always() return true end

---@param recorder wits.HostRecorder
---@param start string of the operation, up to its result
---@param arguments string
local function write_call(recorder, start, arguments, ok, result)
  local objects = recorder.objects
  local is_named = ok and objects.watch.is_object(result) and not objects:number_of(result)
  local number = is_named and objects:number(result) or "n"
  recorder.journal:add(start .. number .. arguments .. ".")
  if is_named then recorder:expose(result) end
end

---@param recorder wits.HostRecorder
---@param start string of the operation, up to its result
---@param fn function
---@param values wits.Values its arguments
local function make_call(recorder, start, fn, values, is_kept, is_spawn)
  local outer = recorder:focus_on(values)
  local arguments = recorder:attempt(encode, values, is_kept, is_spawn)
  local results = pack(pcall(fn, table.unpack(values, 1, values.n)))
  recorder:focus_on(outer)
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
  local start = "C" .. plain(name)
  local function is_kept(position) return position == kept end
  return function(...)
    local recorder = recorder_of((...))
    if not (recorder and recorder:is_hosts_turn()) then return method(...) end
    local fn = name == "require" and recorder:as_script(method) or method
    return make_call(recorder, start, fn, pack(...), is_kept, name == "spawn")
  end
end

---What the host gets for a script's function, which the replay has to run as well.
---@param recorder wits.HostRecorder
---@param callback function
---@return function
local function of_callback(recorder, callback)
  local as_script = recorder:as_script(function(_, ...) return callback(...) end)
  local function wrapper(...)
    if not recorder:is_hosts_turn() then return callback(...) end
    return make_call(recorder, "B", as_script, pack(callback, ...), always)
  end
  recorder.objects:find(callback)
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
    recorder:expose(arguments[i])
  end
  recorder.journal:add("Q" .. plain(objects:number_of(wrapper)) .. plain(subject) .. ".")
  objects.arguments, recorder.questions = arguments, recorder.questions + 1
  for i = 1, arguments.n do
    local argument = arguments[i]
    local is_callback = type(argument) == "function" and not wrappers[argument]
    given[i] = is_callback and (recorder.callbacks[argument] or of_callback(recorder, argument))
      or argument
    if is_callback then recorder.callbacks[argument] = given[i] end
  end
  objects:settle()
  return given
end

---@param recorder wits.HostRecorder
---@param results wits.Values as from pcall
local function write_answer(recorder, results)
  recorder.journal:add("R" .. encode(recorder, results, always) .. ".")
  recorder.questions = recorder.questions - 1
end

---@param recorder wits.HostRecorder
local function ask(recorder, wrapper, fn, arguments)
  local outer, outer_arguments = recorder:focus_on(arguments), recorder.objects.arguments
  local outer_account = recorder.account
  recorder.account = recorder:account_of(fn)
  local depth = recorder:suspend_scripts()
  local given = recorder:attempt(write_question, wrapper, arguments) or arguments
  local results = pack(pcall(fn, table.unpack(given, 1, given.n)))
  recorder:attempt(recorder.write_assignments)
  recorder:attempt(write_answer, results)
  recorder.objects.arguments, recorder.account = outer_arguments, outer_account
  recorder:set_depth(depth)
  recorder:focus_on(outer)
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
