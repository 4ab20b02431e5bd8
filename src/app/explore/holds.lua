-- The input of a line of play, as a list of holds. Unlike a list of events, it stays valid whatever
-- is cut out of it.

---`controls` has a word for each key that is down, and "@x,y,1" or "@x,y,0" for the pointer and its
---button, with tabs between. Without that word the pointer stays put, and its button is up.
---`holds.AWAY` in its place takes the pointer away.
---@alias wits.Hold { ticks: integer, controls: string }

local AT = ("@"):byte()

local holds = { AWAY = "@away" }

---@param controls string
---@return string[]
function holds.words(controls)
  local words = {}
  for word in controls:gmatch "[^\t]+" do
    words[#words + 1] = word
  end
  return words
end

---@param x number
---@param y number
---@param down boolean
---@return string word
function holds.pointer(x, y, down) return ("@%.2f,%.2f,%d"):format(x, y, down and 1 or 0) end

---By controls: their keys as a list and as a set, and their pointer. A line of play repeats a few
---of them often.
---@type table<string, table>
local parsed = setmetatable({}, {
  __mode = "v",
  __index = function(cache, controls)
    local words, count = {}, 0
    for word in controls:gmatch "[^\t]+" do
      if #word > 1 and word:byte() == AT then
        words.pointer_word = word
      else
        words[count + 1], count = word, count + 1
      end
      words[word] = true
    end
    cache[controls] = words
    return words
  end,
})

---@param input wits.Input
---@param word string
---@param lasts boolean false for a word that is no longer there
local function point(input, word, lasts)
  local x, y, button = word:match "^@(.-),(.-),(.)$"
  input:set_pointer(x and tonumber(x), y and tonumber(y), lasts and button == "1")
end

---Does what happens between two holds.
---@param before string
---@param after string
---@param input wits.Input
function holds.perform(before, after, input)
  local old, new = parsed[before], parsed[after]
  local was, is = old.pointer_word, new.pointer_word
  for i = 1, #old do
    if not new[old[i]] then input:release(old[i]) end
  end
  for i = 1, #new do
    if not old[new[i]] then input:press(new[i]) end
  end
  if is and is ~= was then point(input, is, true) end
  if was and not is and was:find "1$" then point(input, was, false) end
end

---The same, as a list.
---@param before string
---@param after string
---@return wits.Control[]
function holds.events(before, after)
  local events, input = {}, {}
  function input.press(_, key) table.insert(events, { key = key, down = true }) end
  function input.release(_, key) table.insert(events, { key = key, down = false }) end
  function input.set_pointer(_, x, y, down) table.insert(events, { x = x, y = y, down = down }) end
  holds.perform(before, after, input)
  return events
end

---Adds a hold, or lengthens the last if that is the same.
---@param list wits.Hold[]
---@param controls string
---@param ticks integer
function holds.add(list, controls, ticks)
  local last = list[#list]
  if ticks <= 0 then return end
  if last and last.controls == controls then
    list[#list] = { controls = controls, ticks = last.ticks + ticks }
  else
    list[#list + 1] = { controls = controls, ticks = ticks }
  end
end

---@param list wits.Hold[]
---@param ticks integer
---@return wits.Hold[] start of the list that lasts so long
function holds.cut(list, ticks)
  local start = {}
  for _, hold in ipairs(list) do
    holds.add(start, hold.controls, math.min(hold.ticks, ticks))
    ticks = ticks - hold.ticks
  end
  return start
end

---@param list wits.Hold[]
---@return integer ticks
---@return integer presses of keys, and moves and clicks of the pointer
function holds.size(list)
  local ticks, presses, before = 0, 0, ""
  for _, hold in ipairs(list) do
    for word in hold.controls:gmatch "[^\t]+" do
      if not parsed[before][word] then presses = presses + 1 end
    end
    ticks, before = ticks + hold.ticks, hold.controls
  end
  return ticks, presses
end

---Text is smaller to keep and to send, and two texts can be joined.
---@param list wits.Hold[]
---@param first? integer
---@param last? integer
---@return string
function holds.encode(list, first, last)
  local lines = {}
  for i = first or 1, last or #list do
    lines[#lines + 1] = list[i].ticks .. " " .. list[i].controls .. "\n"
  end
  return table.concat(lines)
end

---@param text string
---@return wits.Hold[]
function holds.decode(text)
  local list = {}
  for ticks, controls in text:gmatch "(%d+) ([^\n]*)\n" do
    list[#list + 1] = { ticks = tonumber(ticks), controls = controls }
  end
  return list
end

return holds
