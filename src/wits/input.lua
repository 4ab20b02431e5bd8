-- The keys and the pointer, as a scene sees them.
local misuse = require "wits.misuse"
local shape = require "wits.save.shape"
local tables = require "wits.tables"

---@class wits.Input
---@field pointer_was_read? boolean whether the scene has a use for clicks
---@field private down table<string, true>
---@field private pressed table<string, table<integer, boolean>> the steps that see a press
---@field private steps fun(): integer
---@field private x? number
---@field private y? number
---@field private clicking? boolean
local Input = {}
Input.__index = Input

-- SDL's names in lower case. Any one character is a name too.
local NAMED = [[
  return, escape, backspace, tab, space, capslock, printscreen, scrolllock, pause, insert, home,
  pageup, delete, end, pagedown, right, left, down, up, numlock, application, menu, clear, help,
  left ctrl, left shift, left alt, left gui, right ctrl, right shift, right alt, right gui,
  keypad /, keypad *, keypad -, keypad +, keypad enter, keypad ., keypad =]]

local KEYS = {}
for name in NAMED:gmatch("%w[^,]*") do
  KEYS[name] = true
end
for number = 1, 24 do
  KEYS["f" .. number], KEYS["keypad " .. number % 10] = true, true
end

local MEANT = {
  enter = "return",
  esc = "escape",
  alt = "left alt",
  shift = "left shift",
  ctrl = "left ctrl",
  [" "] = "space",
}

-- Scenes ask about keys every tick, so the usual ones take one look-up.
local USUAL = tables.merged(KEYS)
for byte = ("!"):byte(), ("~"):byte() do
  USUAL[string.char(byte):lower()] = true
end

---@param key any
---@return boolean
function Input.known(key)
  return USUAL[key] or type(key) == "string" and utf8.len(key) == 1 and key:byte() > 127
end

---@param key any
local function check(key)
  if Input.known(key) then return end
  misuse.check_name(key, "key")
  local lower = key:lower()
  local meant = MEANT[lower] or Input.known(lower) and lower
  if meant then misuse.raise("unknown key '%s' (did you mean '%s'?)", key, meant) end
  misuse.raise("%s", misuse.unknown("key", key, misuse.keys(KEYS)))
end

---@param steps fun(): integer how many the world has begun
---@return wits.Input
function Input.new(steps) return setmetatable({ down = {}, pressed = {}, steps = steps }, Input) end

---@param key string
function Input:press(key)
  check(key)
  if self.down[key] then return end
  local now = self.steps()
  self.pressed[key] = { [now] = self:was_pressed(key), [now + 1] = true }
  self.down[key] = true
end

---@param key string
function Input:release(key)
  check(key)
  self.down[key] = nil
end

---@param key string
---@return boolean
function Input:is_down(key)
  check(key)
  return self.down[key] == true
end

---@param key string
---@return boolean
function Input:was_pressed(key)
  check(key)
  local steps = self.pressed[key]
  return steps ~= nil and steps[self.steps()] == true
end

---@private
---@return integer
function Input:holds(arrow, letter) return (self.down[arrow] or self.down[letter]) and 1 or 0 end

---@return integer dx, integer dy
function Input:arrows()
  return self:holds("right", "d") - self:holds("left", "a"),
    self:holds("down", "s") - self:holds("up", "w")
end

---@param x number?
---@param y number?
---@param down boolean?
function Input:set_pointer(x, y, down)
  if x ~= nil or y ~= nil then
    for _, value in ipairs { x or false, y or false } do
      if type(value) ~= "number" or value - value ~= 0 then
        misuse.wrong("set_pointer: each of x and y", "a finite number", value or nil)
      end
    end
  end
  self.x, self.y, self.clicking = x, y, down == true
end

---@return number? x, number? y, boolean? down
function Input:pointer()
  self.pointer_was_read = true
  if not self.x then return nil end
  return self.x, self.y, self.clicking
end

---@return table # plain data
function Input:save()
  local saved, now = { down = tables.merged(self.down), pressed = {} }, self.steps()
  for _, key in ipairs(misuse.keys(self.pressed)) do
    local steps = self.pressed[key]
    if steps[now] or steps[now + 1] then saved.pressed[key] = { steps[now], steps[now + 1] } end
  end
  saved.x, saved.y, saved.clicking = self.x, self.y, self.clicking or nil
  return saved
end

---@param saved table what `save` gave, or anything at all from a damaged save
function Input:restore(saved)
  local now = self.steps()
  shape.record(saved, { x = "number|nil", y = "number|nil", clicking = "boolean|nil" })
  self.down = shape.each(saved.down, "string", "boolean")
  for key, steps in next, shape.each(saved.pressed, "string", "table") do
    self.pressed[key] = { [now] = steps[1] == true, [now + 1] = steps[2] == true }
  end
  self:set_pointer(saved.x, saved.y, saved.clicking)
end

---Lets go of the keys and the pointer, as if they had not been touched.
function Input:clear()
  self.down, self.pressed = {}, {}
  self:set_pointer()
end

return Input
