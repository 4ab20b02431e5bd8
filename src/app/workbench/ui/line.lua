-- The text of a field while it is being edited.
local text = require "wits.app.workbench.text"
local unicode = require "wits.app.cli.unicode"

local LONGEST = 4000 -- bytes

---@class wits.Line
---@field id any its field's
---@field text string
---@field selected boolean whether typing would replace it all
---@field history? string[]
---@field private caret integer the bytes before it
---@field private recalled integer how far back in the history it is
---@field private entered? string
local Line = {}
Line.__index = Line

---@param content string
---@return wits.Line
function Line.new(id, content)
  local self = setmetatable({ id = id, recalled = 0 }, Line)
  self:set(unicode.mend(content))
  self.selected = content ~= ""
  return self
end

---@private
function Line:set(content)
  self.text, self.caret, self.selected = content, #content, false
end

---@private
---@param characters integer -1 or 1
---@return integer caret
function Line:beside(characters)
  return (utf8.offset(self.text, characters == 1 and 2 or -1, self.caret + 1) or self.caret + 1) - 1
end

---Replaces what lies between the caret and another place, or else the selection.
---@private
function Line:replace(other, with)
  local first, last = math.min(self.caret, other), math.max(self.caret, other)
  if self.selected then
    first, last = 0, #self.text
  end
  self.text = self.text:sub(1, first) .. with .. self.text:sub(last + 1)
  self.caret, self.selected = first + #with, false
end

---@param typed string
function Line:insert(typed)
  if #self.text + #typed > LONGEST then return end
  -- Line breaks stay, or a comment in pasted code would swallow the lines after it.
  typed = unicode.mend(typed):gsub("\r\n?", "\n"):gsub("[\0-\t\v-\31\127]+", " ")
  self:replace(self.caret, (typed:gsub("\n$", " ")))
end

---@private
function Line:recall(steps)
  local history = self.history or {}
  self.recalled = math.max(0, math.min(self.recalled + steps, #history))
  if history[1] then self:set(history[#history + 1 - self.recalled] or "") end
end

---@private
function Line:move(caret)
  self.caret, self.selected = caret, false
end

---@private
function Line:enter()
  local history = self.history
  if history and self.text ~= "" and history[#history] ~= self.text then
    table.insert(history, self.text)
  end
  self.entered, self.recalled = self.text, 0
  self:set("")
end

---@param key string its name, after "ctrl+" in a chord
---@return boolean taken
function Line:press(key)
  if key == "left" or key == "right" then
    self:move(self:beside(key == "left" and -1 or 1))
  elseif key == "home" or key == "end" then
    self:move(key == "home" and 0 or #self.text)
  elseif key == "backspace" or key == "delete" then
    self:replace(self:beside(key == "backspace" and -1 or 1), "")
  elseif key == "ctrl+backspace" then
    self:replace(self.text:sub(1, self.caret):find("%S*%s*$") - 1, "")
  elseif key == "up" or key == "down" then
    self:recall(key == "up" and 1 or -1)
  elseif key == "ctrl+a" then
    self.selected = true
  elseif key == "return" or key == "keypad enter" then
    self:enter()
  else
    return false
  end
  return true
end

---@return string? entered since the last call
function Line:take()
  local entered = self.entered
  self.entered = nil
  return entered
end

local function shown(content) return (content:gsub("\n", "↵")) end

---The end of the text that keeps the caret within a width, and the part of that before the caret.
---@param screen wits.Image
---@param style wits.TypeStyle
---@return string, string
function Line:window(screen, width, style)
  local start = self.caret + 1
  width = width - 2 * style.size
  while start > 1 and width > 0 do
    local earlier = utf8.offset(self.text, -1, start)
    width = width - text.width(screen, self.text:sub(earlier, start - 1), style)
    start = earlier
  end
  return shown(self.text:sub(start)), shown(self.text:sub(start, self.caret))
end

return Line
