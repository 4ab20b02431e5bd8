-- Reads what `string.dump` gives for a function, in Lua 5.4's format. Unlike the source text, it
-- tells apart two functions on one line, and has the values of `<const>` locals filled in.

---@class wits.reload.Prototype
---@field parameters integer how many, `...` aside
---@field code string instructions, four bytes each
---@field constants any[]
---@field captures { is_local: boolean, index: integer }[] where its upvalues come from, from 0
---@field children wits.reload.Prototype[]
---@field locals { first: integer, last: integer }[] the instructions over which each is in scope
---@field fingerprint string all that the function says, without where it stands

local bytecode = {}

local HEADER_BYTES = 32
local INTEGER, FLOAT, SHORT_STRING, LONG_STRING, FALSE, TRUE = 3, 19, 4, 20, 1, 17

-- The dump being read.
local bytes, at = "", 1

---@param count integer
---@return string
local function take(count)
  at = at + count
  return bytes:sub(at - count, at - 1)
end

---@return integer
local function read_size()
  local size = 0
  repeat
    local byte = bytes:byte(at)
    size, at = size << 7 | byte & 0x7f, at + 1
  until byte >= 0x80
  return size
end

---@return string
local function read_string() return take(math.max(read_size() - 1, 0)) end

local function read_constant()
  local tag = take(1):byte()
  if tag == SHORT_STRING or tag == LONG_STRING then return read_string() end
  if tag == INTEGER or tag == FLOAT then
    return (string.unpack(tag == FLOAT and "n" or "j", take(8)))
  end
  if tag == TRUE or tag == FALSE then return tag == TRUE end
end

local function read_capture()
  local is_local, index = take(3):byte(1, 2)
  return { is_local = is_local == 1, index = index }
end

---@return any[] items
---@return string bytes that they took up
local function read_list(read_item)
  local start, items = at, {}
  for index = 1, read_size() do
    items[index] = read_item()
  end
  return items, bytes:sub(start, at - 1)
end

local function read_local()
  read_string()
  return { first = read_size(), last = read_size() }
end

local function skip_lines()
  take(read_size())
  for _ = 1, 2 * read_size() do
    read_size()
  end
end

---@return wits.reload.Prototype
---@return string captures as bytes. They depend on the enclosing function, and count as part of it.
local function read_prototype()
  read_string() -- the source,
  read_size() -- the first line
  read_size() -- and the last
  local signature, code = take(3), take(4 * read_size())
  local constants, constant_bytes = read_list(read_constant)
  local captures, capture_bytes = read_list(read_capture)
  local parts, children = { signature, code, constant_bytes }, {}
  for index = 1, read_size() do
    children[index], parts[#parts + 1] = read_prototype()
    parts[#parts + 1] = children[index].fingerprint
  end
  skip_lines()
  local locals, local_bytes = read_list(read_local)
  local _, upvalue_names = read_list(read_string)
  local prototype = {
    parameters = signature:byte(),
    code = code,
    constants = constants,
    captures = captures,
    children = children,
    locals = locals,
    fingerprint = table.concat(parts) .. local_bytes .. upvalue_names,
  }
  return prototype, capture_bytes
end

---@param dump string
---@return wits.reload.Prototype
function bytecode.read(dump)
  bytes, at = dump, HEADER_BYTES + 1
  local prototype = read_prototype()
  bytes = ""
  return prototype
end

local JUMP, LAST_TEST, TAIL_CALL, LAST_RETURN = 56, 66, 69, 72 -- opcodes; the tests follow JUMP
local FOR_PREPARE, GENERIC_FOR_PREPARE = 74, 75

---Whether any path through a function leads to a `return`, or to its end.
---@param prototype wits.reload.Prototype
---@return boolean
function bytecode.can_return(prototype)
  local code, reached, pending = prototype.code, {}, { 0 }
  while pending[1] do
    local counter = table.remove(pending)
    while not reached[counter] do
      local instruction = string.unpack("I4", code, 4 * counter + 1)
      local opcode = instruction & 0x7f
      if opcode >= TAIL_CALL and opcode <= LAST_RETURN then return true end
      reached[counter], counter = true, counter + 1
      if opcode == JUMP then
        counter = counter + (instruction >> 7) - 0xffffff
      elseif opcode > JUMP and opcode <= LAST_TEST then
        table.insert(pending, counter + 1)
      elseif opcode == FOR_PREPARE or opcode == GENERIC_FOR_PREPARE then
        table.insert(pending, counter + (instruction >> 15))
      end
    end
  end
  return false
end

return bytecode
