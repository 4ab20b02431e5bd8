-- Lists and ranges, as `--seeds` and `--set` spell them.
local status = require "wits.app.cli.status"

local values = { MOST = 1000000 }

local function refuse(format, ...) return status.fail(status.USAGE, format, ...) end

---Splits at commas, but for those after a backslash.
---@param list string
---@return string[]
function values.texts(list)
  local words = {}
  for word in (list:gsub("\\,", "\0") .. ","):gmatch "([^,]*)," do
    words[#words + 1] = word:gsub("\0", ",")
  end
  return words
end

---Splits JSON at the commas between its values. What is not JSON is left as the last word.
---@param list string
---@return string[]
function values.tables(list)
  local words, start = {}, 1
  while true do
    local _, value, after = pcall(require("dkjson").decode, list, start)
    local following = type(value) == "table" and list:match("^%s*,()", after)
    words[#words + 1] = list:sub(start, following and after - 1 or -1)
    if not following then return words end
    start = following
  end
end

---@param words string[]
---@param option string
---@param range string "1..5", or "0..1:0.25" with a step
local function add_range(words, option, range)
  local first, last, step = range:match "^(.-)%.%.([^.:][^:]*):?(.*)$"
  first, last, step = tonumber(first), tonumber(last), step == "" and 1 or tonumber(step)
  local finite = first and last and step and (first + last + step) * 0 == 0
  if not (finite and step > 0) or range:find "%.%.%." then -- 0...5 might end at 5 or at .5
    refuse("%s: '%s' is not a range like 1..10, or 0..1:0.25 with a step above 0", option, range)
  elseif last < first then
    refuse("%s: the range %s is reversed (did you mean %s..%s?)", option, range, last, first)
  elseif (last + 0.0 - first) / step >= values.MOST - #words then
    refuse("%s: a sweep can have at most %d runs", option, values.MOST)
  end
  local whole = math.type(first + last + step) == "integer"
  for count = 0, whole and (last - first) // step or math.floor((last - first) / step + 1e-9) do
    local number = first + count * step
    if not whole and math.abs(number) < step * 1e-9 then number = 0 end -- left by rounding
    words[#words + 1] = whole and tostring(number) or ("%.14g"):format(number)
  end
end

---@param list string of numbers and ranges
---@param option string
---@return string[] words with the ranges spelt out
function values.numbers(list, option)
  local words = {}
  for _, word in ipairs(values.texts(list)) do
    if word:find "%.%." then
      add_range(words, option, word)
    else
      words[#words + 1] = word
    end
  end
  return words
end

return values
