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

return unicode
