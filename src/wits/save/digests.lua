-- Short stand-ins for parts of the scripts. A save holds no code, so it keeps these to tell later
-- whether a part has been edited, moved or renamed.
local Code = require "wits.reload.code"
local changes = require "wits.reload.changes"
local core = require "wits.core"
local snapshots = require "wits.reload.snapshot"

---@class wits.save.Digests
---@field private snapshot wits.reload.Snapshot
---@field private code wits.reload.Code
---@field private known table<any, integer>
local Digests = {}
Digests.__index = Digests

local IS_OBJECT = snapshots.IS_OBJECT
local ordered_pairs = require("wits.sandbox")._G.pairs

---@param snapshot wits.reload.Snapshot
---@return wits.save.Digests
function Digests.new(snapshot)
  return setmetatable({ snapshot = snapshot, code = Code.new(), known = {} }, Digests)
end

---Of a plain value, a function's code, or a table's plain fields, all as they were loaded.
---@param value any
---@return integer
function Digests:outline(value)
  local snapshot = self.snapshot
  if not IS_OBJECT[type(value)] then return core.digest(("%q"):format(value)) end
  if snapshot.upvalues[value] then return core.digest(self.code:prototype(value).fingerprint) end
  return core.digest(snapshot.fields[value] and snapshot:outline(value) or type(value))
end

---Of a part of a machine: its code and the constants that the code uses, wherever it stands.
---@private
---@return integer
function Digests:part(value)
  local snapshot, parts = self.snapshot, {}
  if self.known[value] then return self.known[value] end
  if not IS_OBJECT[type(value)] then return self:outline(value) end
  self.known[value] = 0 -- in case it leads back to itself
  if snapshot.upvalues[value] then
    parts[1] = self:outline(value)
    for index = 1, debug.getinfo(value, "u").nups do
      local upvalue = snapshot:upvalue(value, index)
      if not IS_OBJECT[type(upvalue)] then parts[#parts + 1] = self:outline(upvalue) end
    end
  end
  for key, field in ordered_pairs(snapshot.fields[value] or {}) do
    if key ~= "where" then parts[#parts + 1] = self:outline(key) .. "=" .. self:part(field) end
  end
  self.known[value] = core.digest(table.concat(parts, ","))
  return self.known[value]
end

---@param state wits.State
---@return integer? # nil if it has no callback
function Digests:callbacks(state)
  local parts = {}
  for _, key in ipairs(changes.CALLBACKS) do
    parts[#parts + 1] = state[key] and key .. self:part(state[key])
  end
  return parts[1] and core.digest(table.concat(parts))
end

---@param machine wits.Blueprint one of the scripts'
---@return integer
function Digests:machine(machine)
  local loaded = assert(machine.as_loaded)
  local parts = { self:part(loaded.edges), self:part(loaded.perceptions) }
  for _, state in ipairs(loaded.states) do
    parts[#parts + 1] = self:part(state)
  end
  return core.digest(table.concat(parts, ",") .. table.concat(loaded.initial or {}, ","))
end

---@param scripts wits.scene.Scripts
---@return integer
function Digests.scripts(scripts)
  local sum = 0
  for _, chunk in next, scripts.chunks do
    sum = sum + core.digest(chunk.text)
  end
  return sum
end

return Digests
