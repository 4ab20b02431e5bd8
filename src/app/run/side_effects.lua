-- Catches code that should only look at the world, such as `draw`, changing a field. A replay does
-- not run that code, so it would go another way. Lua cannot make tables read-only, so this compares
-- hashes.
local census = require "wits.debug.state_diff"
local system = require "wits.os.system"

local CHEAP = 0.001 -- seconds; a world that hashes faster than this is watched every time
local PATIENCE = 100 -- any other only after so many times that time, to keep the frame rate

---@class wits.SideEffects
---@field private session wits.Session
---@field private due table<any, number> when each observer is next watched
local SideEffects = {}
SideEffects.__index = SideEffects

---@param session wits.Session
---@return wits.SideEffects
function SideEffects.new(session)
  return setmetatable({ session = session, due = setmetatable({}, { __mode = "k" }) }, SideEffects)
end

---A run with no timeline cannot go back to see what a field was, so it has to note that first.
---@private
---@param look fun()
---@return string? change
function SideEffects:watch_with_census(look)
  local before = self.session:ask("census")
  look()
  if self.session:ask("hash") == before.hash then return nil end
  return (census.difference(before, self.session:ask("census")))
end

---Calls `look`. If the session has a timeline, any change is undone.
---@param observer any stands for the code that `look` runs
---@param look fun()
---@return string? change such as "guard #2: seen is true, not nil"
function SideEffects:watch(observer, look)
  local session, start = self.session, system.clock()
  if not session.timeline then return self:watch_with_census(look) end
  if start < (self.due[observer] or 0) then return look() end
  local hash = session:ask("hash")
  local cost = system.clock() - start
  self.due[observer] = cost > CHEAP and start + PATIENCE * cost or nil
  look()
  if session:ask("hash") == hash then return nil end
  local after = session:ask("census")
  session.timeline:recover()
  return (census.difference(session:ask("census"), after))
end

return SideEffects
