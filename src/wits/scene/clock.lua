-- The scripts' `os`. Its clock is simulated and its calendar is UTC, whatever the machine's zone.
local misuse = require "wits.misuse"

local DAY = 24 * 3600
local DAYS_BEFORE_1970 = 719468 -- from the 1st of March of the year 0

---@param date table
---@param key string
---@param default integer?
---@return integer
local function field(date, key, default)
  local value = math.tointeger(date[key] or default)
  return value or misuse.wrong("os.time: " .. key, "a whole number", date[key])
end

---As `os.time(date)`, which also brings the date's fields into their ranges.
---@param date table
---@return integer
local function seconds_of(date)
  misuse.check_type(date, "table", "os.time: the date")
  -- With years that start in March, a leap day is the last of its year.
  local months = field(date, "year") * 12 + field(date, "month") - 3
  local year, month = months // 12, months % 12
  local days = year * 365 + year // 4 - year // 100 + year // 400 + (month * 153 + 2) // 5
  local seconds = (days - DAYS_BEFORE_1970 + field(date, "day") - 1) * DAY
    + field(date, "hour", 12) * 3600
    + field(date, "min", 0) * 60
    + field(date, "sec", 0)
  local normal = os.date("!*t", seconds) --[[@as table]]
  for key, value in pairs(normal) do
    date[key] = value
  end
  return seconds
end

---@param clock fun(): number
---@return table os
return function(clock)
  local function time(date) return date and seconds_of(date) or math.floor(clock()) end
  local function date(format, at)
    misuse.check_type(format or "", "string|number", "os.date: the format")
    local in_utc = string.gsub(format or "%c", "^!?", "!")
    return (misuse.on_behalf("date", os.date, in_utc, at or time()))
  end
  return { clock = clock, time = time, date = date, difftime = os.difftime }
end
