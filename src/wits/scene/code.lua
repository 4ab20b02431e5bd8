-- What a script's function says, and which variables outside itself it names.
local bytecode = require "wits.scene.bytecode"

---An upvalue's index, then the constant keys that follow it: `config.speed` is `{ 1, "speed" }`.
---A global is a key of the upvalue `_ENV`.
---@alias wits.scene.Path any[]

---@class wits.scene.Code remembers what it has read, for the length of one reload
---@field prototypes table<string, wits.scene.Prototype> by dump
---@field known_paths table<wits.scene.Prototype, wits.scene.Path[]>
local Code = {}
Code.__index = Code

local GETUPVAL, SETUPVAL, GETTABUP, GETI, GETFIELD, SETTABUP = 9, 10, 11, 13, 14, 15

---@param prototype wits.scene.Prototype
---@param position integer from 0
---@return integer opcode, integer a, integer b, integer c
local function decode(prototype, position)
  local word = string.unpack("I4", prototype.code, 4 * position + 1)
  return word & 0x7f, word >> 7 & 0xff, word >> 16 & 0xff, word >> 24
end

---@return boolean # whether `register` holds a local variable, which other code may use whole
local function is_variable(prototype, register, position)
  for _, variable in ipairs(prototype.locals) do
    if variable.first > position then break end
    if position < variable.last then register = register - 1 end
  end
  return register < 0
end

---Adds the keys by which the instructions from `position` on index the value in `register`.
---@param path wits.scene.Path
---@return wits.scene.Path
local function extend(path, prototype, register, position)
  while true do
    local opcode, a, b, c = decode(prototype, position)
    if opcode ~= GETFIELD and opcode ~= GETI or b ~= register then return path end
    if a ~= b and is_variable(prototype, b, position) then return path end
    path[#path + 1] = opcode == GETI and c or prototype.constants[c + 1]
    register, position = a, position + 1
  end
end

---@param prototype wits.scene.Prototype
---@param outer table<integer, integer> its upvalues, from 0 -> those of the outermost function
---@param paths wits.scene.Path[]
local function find_paths(prototype, outer, paths)
  local constants = prototype.constants
  for position = 0, #prototype.code // 4 - 1 do
    local opcode, a, b, c = decode(prototype, position)
    if opcode == GETUPVAL and outer[b] then
      paths[#paths + 1] = extend({ outer[b] }, prototype, a, position + 1)
    elseif opcode == GETTABUP and outer[b] then
      paths[#paths + 1] = extend({ outer[b], constants[c + 1] }, prototype, a, position + 1)
    elseif opcode == SETUPVAL and outer[b] then
      paths[#paths + 1] = { outer[b] }
    elseif opcode == SETTABUP and outer[a] then
      paths[#paths + 1] = { outer[a], constants[b + 1] }
    end
  end
  for _, child in ipairs(prototype.children) do
    local inherited = {}
    for index, capture in ipairs(child.captures) do
      if not capture.is_local then inherited[index - 1] = outer[capture.index] end
    end
    find_paths(child, inherited, paths)
  end
end

---@return wits.scene.Code
function Code.new() return setmetatable({ prototypes = {}, known_paths = {} }, Code) end

---@param fn function
---@return wits.scene.Prototype
function Code:prototype(fn)
  local dump = string.dump(fn)
  self.prototypes[dump] = self.prototypes[dump] or bytecode.read(dump)
  return self.prototypes[dump]
end

---@param prototype wits.scene.Prototype
---@return wits.scene.Path[]
function Code:paths(prototype)
  if not self.known_paths[prototype] then
    local own, paths = {}, {}
    for index = 1, #prototype.captures do
      own[index - 1] = index
    end
    find_paths(prototype, own, paths)
    self.known_paths[prototype] = paths
  end
  return self.known_paths[prototype]
end

---The fingerprints of all the functions written in a chunk.
---@param main function
---@return table<string, true>
function Code:fingerprints(main)
  local found = {}
  local function add(prototype)
    found[prototype.fingerprint] = true
    for _, child in ipairs(prototype.children) do
      add(child)
    end
  end
  add(self:prototype(main))
  return found
end

return Code
