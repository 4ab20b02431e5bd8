-- Dates in UTC, as `os.date` gives them on Linux. C libraries differ in the years and the
-- conversions that they take, and in what those give, which would make a run's hash differ.
local calendar = {}

local DAY = 24 * 3600
local DAYS_BEFORE_1970 = 719468 -- from the 1st of March of the year 0

-- stylua: ignore
local WEEKDAYS = { "Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday" }
-- stylua: ignore
local MONTHS = {
  "January", "February", "March", "April", "May", "June",
  "July", "August", "September", "October", "November", "December",
}

---@param year integer
---@param month integer which may be out of its range
---@return integer days from the start of 1970 to the start of that month
local function days_to(year, month)
  -- With years that start in March, a leap day is the last of its year.
  local months = year * 12 + month - 3
  year, month = months // 12, months % 12
  local days = year * 365 + year // 4 - year // 100 + year // 400 + (month * 153 + 2) // 5
  return days - DAYS_BEFORE_1970
end

---@param date table<string, integer> its year, month, day, hour, min and sec
---@return integer seconds
function calendar.time(date)
  local days = days_to(date.year, date.month) + date.day - 1
  return days * DAY + date.hour * 3600 + date.min * 60 + date.sec
end

---@param seconds integer
---@return table date as from `os.date "*t"`
function calendar.date(seconds)
  local days, clock = seconds // DAY, seconds % DAY
  local year, month = 1971 + days * 400 // 146097, 12 -- the year is right, or a little late
  while days_to(year, 1) > days do
    year = year - 1
  end
  while days_to(year, month) > days do
    month = month - 1
  end
  return {
    year = year,
    month = month,
    day = days - days_to(year, month) + 1,
    hour = clock // 3600,
    min = clock // 60 % 60,
    sec = clock % 60,
    yday = days - days_to(year, 1) + 1,
    wday = (days + 4) % 7 + 1,
    isdst = false,
  }
end

local function two_digits(number) return ("%02d"):format(number) end

---An ISO week belongs to the year of its Thursday.
local function thursday_of(date)
  return calendar.date(calendar.time(date) + (3 - (date.wday + 5) % 7) * DAY)
end

---Each is a function of the date, or another format.
---@type table<string, string|fun(date: table): string|integer>
local CONVERSIONS = {
  a = function(date) return WEEKDAYS[date.wday]:sub(1, 3) end,
  A = function(date) return WEEKDAYS[date.wday] end,
  b = function(date) return MONTHS[date.month]:sub(1, 3) end,
  B = function(date) return MONTHS[date.month] end,
  c = "%a %b %e %T %Y",
  C = function(date) return date.year // 100 end,
  d = function(date) return two_digits(date.day) end,
  D = "%m/%d/%y",
  e = function(date) return ("%2d"):format(date.day) end,
  F = "%Y-%m-%d",
  g = function(date) return two_digits(thursday_of(date).year % 100) end,
  G = function(date) return thursday_of(date).year end,
  h = "%b",
  H = function(date) return two_digits(date.hour) end,
  I = function(date) return two_digits((date.hour - 1) % 12 + 1) end,
  j = function(date) return ("%03d"):format(date.yday) end,
  m = function(date) return two_digits(date.month) end,
  M = function(date) return two_digits(date.min) end,
  n = "\n",
  p = function(date) return date.hour < 12 and "AM" or "PM" end,
  r = "%I:%M:%S %p",
  R = "%H:%M",
  S = function(date) return two_digits(date.sec) end,
  t = "\t",
  T = "%H:%M:%S",
  u = function(date) return (date.wday + 5) % 7 + 1 end,
  U = function(date) return two_digits((date.yday + 7 - date.wday) // 7) end,
  V = function(date) return two_digits((thursday_of(date).yday + 6) // 7) end,
  w = function(date) return date.wday - 1 end,
  W = function(date) return two_digits((date.yday + 6 - (date.wday + 5) % 7) // 7) end,
  x = "%D",
  X = "%T",
  y = function(date) return two_digits(date.year % 100) end,
  Y = function(date) return date.year end,
  z = "+0000",
  Z = "GMT",
  ["%"] = function() return "%" end,
}

---@param format string as for C's `strftime`
---@param date table from `calendar.date`
---@return string text
---@return string? unknown the first conversion that there is not
function calendar.format(format, date)
  local unknown
  local text = format:gsub("%%[EO]?(.?)", function(letter)
    local conversion = CONVERSIONS[letter]
    if type(conversion) == "function" then return conversion(date) end
    if conversion then return (calendar.format(conversion, date)) end
    unknown = unknown or ("%" .. letter)
  end)
  return text, unknown
end

return calendar
