-- The debug server: it answers requests about one world, in plain data. Each entry of
-- wits.debug.requests is a method of it, as in `Server.new(world):agent_info(7, {})`.
local Monitor = require "wits.debug.monitor"
local Transcript = require "wits.debug.transcript"
local requests = require "wits.debug.requests"
local worlds = require "wits.world"

---@class wits.Server
---@field world wits.World
---@field internals wits.Internals
---@field serial fun(): integer a number that it has not given before
---@field output wits.Transcript
---@field monitor wits.Monitor
---@field variables table those that console lines have set
---@field versions table<table, integer> of each level, and of each machine's list of edges
---@field profiled_since? integer the step from which `costs` has been measuring
---@field faults? wits.Problem[] since the last status, once the server drives the world
---@field overruns wits.Overrun[] likewise
---@field field_watch? wits.FieldWatch
---@field stand_in? wits.StandIn for the host, in a recording from one
---@field stepping? boolean
---@field [string] function the requests
local Server = {}
Server.__index = Server

for name, request in pairs(requests) do
  Server[name] = request.answer
end

---@param world? wits.World or `attach` it later
---@param serial? fun(): integer for a server whose own count would be rewound along with the world
---@return wits.Server
function Server.new(world, serial)
  local self = { output = Transcript.new(), variables = {}, overruns = {} }
  local count = 0
  self.versions = setmetatable({}, { __mode = "k" })
  self.serial = serial or function()
    count = count + 1
    return count
  end
  setmetatable(self, Server)
  if world then self:attach(world) end
  return self
end

---@param world wits.World
function Server:attach(world)
  self.world, self.internals, self.output.world = world, worlds.internals(world), world
  self.monitor = Monitor.new(self.internals)
  local watch = self.field_watch
  if watch then self:watch_field(watch.field, watch.window) end
end

---@param part table one that a reload or an edit replaces, and never changes
---@return integer version by which a client can tell whether its copy is out of date
function Server:version_of(part)
  self.versions[part] = self.versions[part] or self.serial()
  return self.versions[part]
end

return Server
