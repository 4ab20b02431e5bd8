-- The scripts' `os`. Its clock is simulated and its calendar is UTC, whatever the machine's zone.
local calendar = require "wits.scene.calendar"
local misuse = require "wits.misuse"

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
  local seconds = calendar.time {
    year = field(date, "year"),
    month = field(date, "month"),
    day = field(date, "day"),
    hour = field(date, "hour", 12),
    min = field(date, "min", 0),
    sec = field(date, "sec", 0),
  }
  for key, value in pairs(calendar.date(seconds)) do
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
    local seconds = math.tointeger(at or time())
      or misuse.wrong("os.date: the time", "a whole number", at)
    format = string.gsub(format or "%c", "^!", "")
    if format == "*t" then return calendar.date(seconds) end
    local text, unknown = calendar.format(format, calendar.date(seconds))
    return unknown and misuse.raise("os.date: there is no conversion '%s'", unknown) or text
  end
  return { clock = clock, time = time, date = date, difftime = os.difftime }
end
