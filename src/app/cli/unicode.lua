local unicode = {}

---Replaces each byte that is not valid UTF-8 with U+FFFD.
---@param text string
---@return string
function unicode.mend(text)
  local pieces, start = {}, 1
  while true do
    local _, invalid = utf8.len(text, start)
    if not invalid then return table.concat(pieces) .. text:sub(start) end
    table.insert(pieces, text:sub(start, invalid - 1) .. "\u{FFFD}")
    start = invalid + 1
  end
end

-- What a terminal obeys rather than shows: the C0 controls but for tab and line feed, DEL, the C1
-- controls, line and paragraph separators, and bidirectional embeddings, overrides and isolates.
local CONTROLS =
  { "[\0-\8\11-\31\127]", "\194[\128-\159]", "\226\128[\168-\174]", "\226\129[\166-\169]" }

local function lua_escape(character)
  local code = utf8.codepoint(character)
  return (code < 128 and "\\x%02X" or "\\u{%X}"):format(code)
end

---Valid UTF-8 with no control characters other than tabs and line feeds.
---@param text string
---@param replacement? string for each of them, in place of its Lua escape such as `\x1B`
---@return string
function unicode.printable(text, replacement)
  text = unicode.mend(text)
  for _, pattern in ipairs(CONTROLS) do
    text = text:gsub(pattern, replacement or lua_escape)
  end
  return text
end

return unicode
