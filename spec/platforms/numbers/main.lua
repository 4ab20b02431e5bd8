-- A scene whose hash depends on all that a script could get from the C library or the processor.
-- `report` has a checksum for each part, to tell which one differs.
local parts = {}

local function any_float() return (math.random() - 0.5) * 2 ^ math.random(-60, 60) end

local EDGES = { 0.0, -0.0, 0.5, 2.5, 1e15, 1e100, 5e-324, 2e-308, 1.7e308, 1 / 0, -1 / 0, 0 / 0 }

local function any_number()
  if math.random(4) == 1 then return EDGES[math.random(#EDGES)] end
  return any_float()
end

function parts.power()
  local base, exponent = math.random() * 100, math.random() * 20 - 10
  return base ^ exponent,
    base ^ 0.5,
    base ^ 3,
    any_number() ^ any_number(),
    10 ^ math.random(-330, 310)
end

function parts.remainders()
  local a, b = any_number(), any_number()
  return a % b, a // b, math.fmod(a, b), math.floor(a), math.ceil(a), math.modf(a)
end

function parts.functions()
  local x = any_number()
  return math.sin(x),
    math.tan(x),
    math.atan(x, any_number()),
    math.exp(x),
    math.log(x),
    math.sqrt(x)
end

function parts.decimals()
  local x, format = any_number(), "%.17g %g %.0f %8.3f %+e %#.3G %-12.1f"
  return tostring(x),
    format:format(x, x, x, x, x, x, x),
    math.random(1 << 62) .. "",
    any_float() .. ""
end

function parts.hexadecimals()
  local x, format = any_number(), "%a %q %.3a %24A %+.0a %-#26.15a %024a %x"
  return format:format(x, x, x, x, x, x, x, math.random(0))
end

function parts.parsing()
  local digits = ("%d.%de%d"):format(
    math.random(1 << 40),
    math.random(1 << 62),
    math.random(-340, 310)
  )
  return tonumber(digits), tonumber(("0x%x.8p%d"):format(math.random(0), math.random(-1150, 970)))
end

function parts.addresses() return tostring {}, ("%p %20p %-20p %p"):format({}, print, "text", 1) end

function parts.dates() return os.date("%c %D %F %G-%V %j %r %z", math.random(-1 << 36, 1 << 36)) end

function parts.text()
  local text = string.char(math.random(0, 255), math.random(0, 255), math.random(0, 255))
  local kinds = text:gsub("%a", "a"):gsub("%p", "p"):gsub("%s", "s"):gsub("%c", "c")
  return kinds, text:upper(), text < "\128", ("%q %5c"):format(text, 200), package.config
end

function parts.packing() return string.pack("l L j T f d", 1, 2, 3, 4, any_float(), any_float()) end

---FNV-1a
local function mix(sum, value)
  local is_float = math.type(value) == "float" and value == value
  local text = is_float and string.pack("d", value) or tostring(value)
  for index = 1, #text do
    sum = (sum ~ text:byte(index)) * 0x100000001b3
  end
  return sum
end

return {
  update = function(world)
    for name, part in pairs(parts) do
      for _, value in ipairs { part() } do
        world.data[name] = mix(world.data[name] or 0, value)
      end
    end
  end,
  report = function(world) return world.data end,
}
