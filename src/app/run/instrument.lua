-- Measures a run from its first tick.
local profile = require "wits.profile"

---@class wits.Profiler
---@field world wits.World
local Profiler = {}
Profiler.__index = Profiler

---@param world wits.World
---@return wits.Profiler
function Profiler.attach(world) return setmetatable({ world = world }, Profiler) end

---Leaves `setup` out, which is in no phase of a tick.
function Profiler:ready() profile.set(self.world, true) end

---@return wits.Profile
function Profiler:read() return profile.read(self.world) end

return Profiler
