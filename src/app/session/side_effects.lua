-- Catches code that should only look at the world, such as `draw`, changing a field. A replay does
-- not run that code, so it would go another way. Lua cannot make tables read-only, so this compares
-- hashes.
local state_diff = require "wits.debug.state_diff"
local system = require "wits.os.system"

local CHEAP = 0.001 -- seconds; a world that hashes faster than this is watched every time
local COST_FACTOR = 100 -- a slower one waits this many times its cost, to keep the frame rate

---@class wits.SideEffects
---@field private connection wits.Connection
---@field private due table<any, number> when each observer is next watched
local SideEffects = {}
SideEffects.__index = SideEffects

---@param connection wits.Connection
---@return wits.SideEffects
function SideEffects.new(connection)
  return setmetatable(
    { connection = connection, due = setmetatable({}, { __mode = "k" }) },
    SideEffects
  )
end

---A run with no timeline cannot rewind to see what a field was, so this copies the state first.
---@private
---@param look fun()
---@return string? change
function SideEffects:watch_with_world_state(look)
  local before = self.connection:request("world_state")
  look()
  if self.connection:request("hash") == before.hash then return nil end
  return (state_diff.difference(before, self.connection:request("world_state")))
end

---Calls `look`. If the run has a timeline, any change is undone.
---@param observer any stands for the code that `look` runs
---@param look fun()
---@return string? change such as "guard #2: seen is true, not nil"
function SideEffects:watch(observer, look)
  local connection, start = self.connection, system.clock()
  if not connection.recover then return self:watch_with_world_state(look) end
  if start < (self.due[observer] or 0) then return look() end
  local hash = connection:request("hash")
  local cost = system.clock() - start
  self.due[observer] = cost > CHEAP and start + COST_FACTOR * cost or nil
  look()
  if connection:request("hash") == hash then return nil end
  local after = connection:request("world_state")
  connection.recover()
  return (state_diff.difference(connection:request("world_state"), after))
end

return SideEffects
