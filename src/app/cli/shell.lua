-- Commands that wits prints for the user to paste into a shell.
local paths = require "wits.paths"

local shell = {}

---On Windows, double quotes are what both cmd and PowerShell take.
---@param text string
---@return string word that the shell hands to a command as this text
function shell.word(text)
  if paths.on_windows then
    return text:find "^[%w_/.:=+\128-\255-]+$" and text or '"' .. text:gsub('"', '""') .. '"'
  end
  if text:find "^[%w_/.,:=+@%%\128-\255-]+$" then return text end
  return "'" .. text:gsub("'", [['\'']]) .. "'"
end

---The same for a path, which must not look like an option.
---@param path string
---@return string
function shell.path(path) return shell.word((path:gsub("^%-", "./-"))) end

return shell
