-- Compiles a script, and names a stray character that Lua would show only as its first byte.
local syntax = {}

local NAMES = {
  [0xA0] = "a no-break space",
  [0xAD] = "a soft hyphen",
  [0x2007] = "a no-break space",
  [0x200B] = "a zero-width space",
  [0x202F] = "a narrow no-break space",
  [0x3000] = "an ideographic space",
  [0xFEFF] = "a byte order mark",
}

---@param code integer
---@return string
local function name_of(code)
  if NAMES[code] then return NAMES[code] end
  if code >= 0x2000 and code <= 0x200A then return "a typographic space" end
  local is_invisible = code < 0xA0
    or code >= 0x200C and code <= 0x200F
    or code >= 0x2028 and code <= 0x202E
    or code >= 0x2060 and code <= 0x206F
  return is_invisible and "an invisible character" or ("'%s'"):format(utf8.char(code))
end

---Feeds the compiler again, in pieces that each end with a wide character, to see where it stops.
---@param text string
---@return string? character
local function stray_character(text)
  local pieces, last = text:gmatch "([^\194-\244]*([\194-\244]?[\128-\191]*))", nil
  local _ = load(function()
    local piece, character = pieces()
    last = character
    return piece
  end)
  return last ~= "" and utf8.len(last or "") == 1 and last or nil
end

---Like `load`, for text alone.
---@param text string
---@param name string
---@param globals table
---@return function? main
---@return string? reason
function syntax.compile(text, name, globals)
  local main, reason = load(text, name, "t", globals)
  local place = reason and reason:match "^(.-:%d+: ).* near '<\\[12]%d%d>'$"
  local character = place and stray_character(text)
  if not character then return main, reason end
  local code = utf8.codepoint(character)
  local why = "%s (U+%04X) cannot stand outside a string or comment"
  return nil, place .. why:format(name_of(code), code)
end

return syntax
