-- The local variables of a module that the host has required, which the host changes by calling the
-- module's functions. Each function's are copied into a table, which is watched like any other.
local handles = require "wits.handles"

---@class wits.RecordedVariables
---@field private objects wits.RecordedObjects
---@field private met table<any, true> tables, functions, and variables by `debug.upvalueid`
---@field private list { fn: function, index: integer, mirror: table }[]
local Variables = {}
Variables.__index = Variables

---@param objects wits.RecordedObjects
---@return wits.RecordedVariables
function Variables.new(objects)
  local met = setmetatable({}, { __mode = "k" })
  return setmetatable({ objects = objects, met = met, list = {} }, Variables)
end

---@private
---@param fn function
---@return table mirror the values of those of its variables that are new, by position
function Variables:add_function(fn)
  local mirror, objects = {}, self.objects
  local encoded = objects:find(fn)
  for index = 1, encoded and debug.getinfo(fn, "u").nups or 0 do
    local id = debug.upvalueid(fn, index)
    if not self.met[id] then
      self.met[id], mirror[index] = true, select(2, debug.getupvalue(fn, index))
      table.insert(self.list, { fn = fn, index = index, mirror = mirror })
    end
  end
  if not encoded then return mirror end
  objects.journal:add("G" .. objects:number(mirror) .. encoded .. ".")
  objects.watch:add(mirror)
  return mirror
end

---@private
---@param snapshot wits.reload.Snapshot
---@return table? # a function's variables, or a plain table of the scripts' itself
function Variables:contents(value, snapshot)
  if snapshot.upvalues[value] then return self:add_function(value) end
  if snapshot.fields[value] and not handles.kind(value) then return value end
end

---@param export any a module's, which is being watched
---@param snapshot wits.reload.Snapshot
function Variables:add(export, snapshot)
  local queue = { export }
  for _, value in ipairs(queue) do
    local fields = not self.met[value] and self:contents(value, snapshot)
    if fields then
      self.met[value] = true
      for _, field in next, fields do
        if snapshot.upvalues[field] or snapshot.fields[field] then queue[#queue + 1] = field end
      end
    end
  end
  self.objects:settle()
end

function Variables:refresh()
  for _, variable in ipairs(self.list) do
    local _, value = debug.getupvalue(variable.fn, variable.index)
    variable.mirror[variable.index] = value
  end
end

return Variables
