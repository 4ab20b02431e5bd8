-- Reads a function's bytecode for its fingerprint, and for the outside variables that it uses.
local bytecode = require "wits.reload.bytecode"

---An upvalue's index, then the constant keys that follow it: `config.speed` is `{ 1, "speed" }`.
---A global is a key of the upvalue `_ENV`.
---@class wits.reload.Path
---@field [integer] any
---@field method? string what is called, with a colon, on the value at its end

---@class wits.reload.Code remembers what it has read, for the length of one reload
---@field prototypes table<string, wits.reload.Prototype> by dump
---@field known_paths table<wits.reload.Prototype, wits.reload.Path[]>
---@field known_self_paths table<wits.reload.Prototype, wits.reload.Path[]>
local Code = {}
Code.__index = Code

-- Opcodes, as in Lua's lopcodes.h.
local MOVE, LOADK, GETUPVAL, SETUPVAL, GETTABUP, GETTABLE, GETI, GETFIELD =
  0, 3, 9, 10, 11, 12, 13, 14
local SETTABUP, SETTABLE, SETI, SETFIELD, SELF = 15, 16, 17, 18, 20
local ADD, MMBIN, UNM, LEN, CLOSE, JMP, EQ, LE, TESTSET = 34, 46, 49, 52, 54, 56, 57, 59, 67
local CALL, RETURN, RETURN0, VARARGPREP = 68, 70, 71, 81

-- Where a path starts at a method's `self`, and not at an upvalue.
local RECEIVER = 0

---@param prototype wits.reload.Prototype
---@param position integer from 0
---@return integer opcode, integer a, integer b, integer c
---@return boolean is_constant whether `c` is the index of a constant, where it could be a register
local function decode(prototype, position)
  local word = string.unpack("I4", prototype.code, 4 * position + 1)
  return word & 0x7f, word >> 7 & 0xff, word >> 16 & 0xff, word >> 24, word & 0x8000 ~= 0
end

---@return boolean # whether `register` holds a local variable, which other code may use whole
local function is_variable(prototype, register, position)
  for _, variable in ipairs(prototype.locals) do
    if variable.first > position then break end
    if position < variable.last then register = register - 1 end
  end
  return register < 0
end

---@return any # the constant that the instruction at `position` loads, if it is of that kind
local function read_constant(prototype, position)
  local word = string.unpack("I4", prototype.code, 4 * position + 1)
  if word & 0x7f == LOADK then return prototype.constants[(word >> 15) + 1] end
end

---Reads an instruction that indexes `register` by a constant. A long key takes two.
---@return any key nil if there is no such instruction at `position`
---@return integer target the register that gets the field
---@return integer position of the next instruction
local function read_index(prototype, register, position)
  local opcode, a, b, c = decode(prototype, position)
  if opcode == GETFIELD and b == register then
    return prototype.constants[c + 1], a, position + 1
  end
  if opcode == GETI and b == register then return c, a, position + 1 end
  if opcode ~= LOADK then return nil, a, position end
  local following, target, indexed, key = decode(prototype, position + 1)
  if following ~= GETTABLE or indexed ~= register or key ~= a then return nil, a, position end
  return read_constant(prototype, position), target, position + 2
end

---@return string? name of the method that the instruction at `position` calls on `register`
local function read_method(prototype, register, position)
  local opcode, _, b, c, is_constant = decode(prototype, position)
  return opcode == SELF and b == register and is_constant and prototype.constants[c + 1] or nil
end

---Adds the keys by which the instructions from `position` on index the value in `register`.
---@param path wits.reload.Path
---@return wits.reload.Path
local function extend(path, prototype, register, position)
  while not is_variable(prototype, register, position) do
    local key, target, following = read_index(prototype, register, position)
    if key == nil then
      path.method = read_method(prototype, register, position)
      break
    end
    path[#path + 1], register, position = key, target, following
  end
  return path
end

---The path that starts with a field of an upvalue, such as a global. `require("config").speed`
---counts as `package.loaded.config.speed`.
---@return wits.reload.Path
local function field_path(upvalue, key, prototype, register, position)
  local module = key == "require" and read_constant(prototype, position)
  if module and decode(prototype, position + 1) == CALL then
    return extend({ upvalue, "package", "loaded", module }, prototype, register, position + 2)
  end
  return extend({ upvalue, key }, prototype, register, position)
end

---@param prototype wits.reload.Prototype
---@param outer table<integer, integer> its upvalues, from 0 -> those of the outermost function
---@param paths wits.reload.Path[]
---@param receiver? integer the root of paths from its first parameter, if closures' are wanted
local function find_paths(prototype, outer, paths, receiver)
  local constants = prototype.constants
  for position = 0, #prototype.code // 4 - 1 do
    local opcode, a, b, c = decode(prototype, position)
    if opcode == GETUPVAL and outer[b] then
      paths[#paths + 1] = extend({ outer[b] }, prototype, a, position + 1)
    elseif opcode == GETTABUP and outer[b] then
      paths[#paths + 1] = field_path(outer[b], constants[c + 1], prototype, a, position + 1)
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
      if capture.is_local and capture.index == 0 then inherited[index - 1] = receiver end
    end
    find_paths(child, inherited, paths)
  end
end

---@return boolean # whether an instruction has register 0 among its operands
local function mentions_first(opcode, a, b, c, is_constant)
  local is_store = opcode >= SETTABUP and opcode <= SETFIELD
  local lacks_a = opcode == SETTABUP or opcode == CLOSE or opcode == JMP or opcode >= VARARGPREP
  local returns_nothing = opcode == RETURN0 or opcode == RETURN and b == 1
  local has_b = opcode == MOVE
    or opcode == SETTABLE
    or opcode == TESTSET
    or opcode >= GETTABLE and opcode <= GETFIELD
    or opcode >= SELF and opcode <= MMBIN
    or opcode >= UNM and opcode <= LEN
    or opcode >= EQ and opcode <= LE
  local has_c = opcode == GETTABLE
    or opcode >= ADD and opcode < MMBIN
    or is_store and not is_constant
  return a == 0 and not (lacks_a or returns_nothing) or b == 0 and has_b or c == 0 and has_c
end

---@return wits.reload.Path? # how the instruction at `position` uses a method's `self`, if at all
local function use_of_self(prototype, position)
  local opcode, a, b, c, is_constant = decode(prototype, position)
  if not mentions_first(opcode, a, b, c, is_constant) then return nil end
  local key, target, following = read_index(prototype, 0, position)
  if key ~= nil then return extend({ RECEIVER, key }, prototype, target, following) end
  if (opcode == SETFIELD or opcode == SETI) and (is_constant or c ~= 0) then
    return { RECEIVER, opcode == SETI and b or prototype.constants[b + 1] }
  end
  return { RECEIVER, method = read_method(prototype, 0, position) }
end

---@return wits.reload.Code
function Code.new()
  return setmetatable({ prototypes = {}, known_paths = {}, known_self_paths = {} }, Code)
end

---@param fn function
---@return wits.reload.Prototype
function Code:prototype(fn)
  local dump = string.dump(fn)
  self.prototypes[dump] = self.prototypes[dump] or bytecode.read(dump)
  return self.prototypes[dump]
end

---@param prototype wits.reload.Prototype
---@return wits.reload.Path[]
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

---What a method names of the value that it is called on. The first item of each path is a dummy.
---@param prototype wits.reload.Prototype
---@return wits.reload.Path[]
function Code:self_paths(prototype)
  if prototype.parameters == 0 then return { { RECEIVER } } end -- it may be in `...`
  if not self.known_self_paths[prototype] then
    local paths = {}
    for position = 0, #prototype.code // 4 - 1 do
      paths[#paths + 1] = use_of_self(prototype, position)
    end
    find_paths(prototype, {}, paths, RECEIVER)
    self.known_self_paths[prototype] = paths
  end
  return self.known_self_paths[prototype]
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
