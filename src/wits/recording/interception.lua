-- Puts recording wrappers in place of the methods that change a world.
local calls = require "wits.recording.calls"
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
local function wrap(target, names, recorder_of)
  for name, kept in pairs(names) do
    target[name] = calls.of_method(name, target[name], kept, recorder_of)
  end
end

---@param recorder wits.HostRecorder
---@param internals wits.Internals
function interception.of_world(recorder, internals)
  local function ours() return recorder end
  local of_world = methods.of(internals.world)
  wrap(of_world, methods.recorded["wits.world"], ours)
  wrap(internals.core.agent_methods(), methods.recorded["wits.agent"], ours)
  wrap(internals.core, methods.recorded_in_core, ours)
  local reload = of_world.reload
  function of_world.reload(world) return recorder:reload(reload, world) end
end

---@param recorder wits.HostRecorder
---@param handle any a timer, a claim or a link; anything else is left alone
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
