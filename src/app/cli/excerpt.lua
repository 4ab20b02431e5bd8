-- The lines round one line of a script.

local LONGEST_LINE = 200 -- bytes

---@alias wits.Excerpt { first: integer, line: integer, lines: string[] }

---@param content string
---@param line integer
---@param context integer lines on each side
---@return wits.Excerpt
return function(content, line, context)
  local excerpt, number = { first = math.max(1, line - context), line = line, lines = {} }, 0
  for text in content:gsub("^\u{FEFF}", ""):gsub("[^\n]$", "%0\n"):gmatch("(.-)\r?\n") do
    number = number + 1
    if number > line + context then break end
    if number >= excerpt.first then table.insert(excerpt.lines, text:sub(1, LONGEST_LINE)) end
  end
  return excerpt
end
