-- Puts recording wrappers in place of the methods that change a world.
local calls = require "wits.recording.calls"
local journals = require "wits.journal"
local methods = require "wits.recording.methods"

local WEAK_KEYS = { __mode = "k" }

local interception = {}

---Handles of one kind share their methods, whichever world they belong to.
---@type table<any, wits.HostRecorder>
local recorders = setmetatable({}, WEAK_KEYS)
local wrapped_kinds = {}

---@param target table<string, function>
---@param names table<string, integer>
---@param recorder_of fun(receiver: any): wits.HostRecorder?
---@param journal? wits.Journal if the methods are those of one world
local function wrap(target, names, recorder_of, journal)
  for name, kept in pairs(names) do
    local method = target[name]
    target[name] =
      journals.wrap_method(method, calls.of_method(name, method, kept, recorder_of), journal)
  end
end

---@param recorder wits.HostRecorder
---@param internals wits.Internals
function interception.of_world(recorder, internals)
  local function ours() return recorder end
  local of_world = methods.of(internals.world)
  wrap(of_world, methods.recorded["wits.world"], ours, recorder.journal)
  wrap(internals.core.agent_methods(), methods.recorded["wits.agent"], ours, recorder.journal)
  wrap(internals.core, methods.recorded_in_core, ours, recorder.journal)
  local reload = of_world.reload
  -- These know the host's functions by name, and only the wrappers that scripts get have one.
  of_world.save, of_world.hash =
    recorder:as_script(of_world.save), recorder:as_script(of_world.hash)
  function of_world.reload(world) return recorder:reload(reload, world) end
end

---@param recorder wits.HostRecorder
---@param handle any a machine, a timer, a claim or a link; anything else is left alone
---@param kind string
function interception.of_handle(recorder, handle, kind)
  if not methods.recorded[kind] or kind == "wits.agent" or kind == "wits.world" then return end
  recorders[handle] = recorder
  if wrapped_kinds[kind] then return end
  wrapped_kinds[kind] = true
  local shared, metatable = methods.of(handle), debug.getmetatable(handle)
  wrap(shared, methods.recorded[kind], function(receiver) return recorders[receiver] end)
  metatable.__close = metatable.__close and shared.release
end

return interception
