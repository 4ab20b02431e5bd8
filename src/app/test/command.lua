local busted = require "wits.app.test.busted"
local status = require "wits.app.cli.status"

local HELP = [[

Added by wits:
  --transitions               list the states and edges that no spec took
  --min=PERCENT               the same, and fail if the specs took less of either
  --watch                     run again whenever a file that the specs read is saved]]

---@param word string?
---@return number
local function percent_of(word)
  local percent = tonumber((word or ""):match "^(.-)%%?$")
  if percent and percent >= 0 and percent <= 100 then return percent end
  return status.fail(status.USAGE, "--min takes a percentage from 0 to 100, not '%s'", word or "")
end

---Takes out wits's own options, and leaves the rest for busted.
---@param words string[]
---@return wits.TestOptions
local function options_of(words)
  local options = { words = {} }
  while words[1] do
    local word = table.remove(words, 1)
    if word == "--transitions" or word == "--watch" then
      options[word:sub(3)] = true
    elseif word == "--min" or word:find "^%-%-min=" then
      options.transitions, options.min =
        true, percent_of(word:match "=(.*)" or table.remove(words, 1))
    else
      table.insert(options.words, word)
    end
  end
  return options
end

---@param parsed table busted's options
---@return string[]
local function roots_of(parsed)
  local path, roots = require "pl.path", {}
  for position, root in ipairs(parsed.ROOT) do
    roots[position] = path.abspath(root, path.abspath(parsed.directory))
  end
  return roots
end

---@type wits.Command
return {
  summary = "Run busted specs with no display; takes busted's arguments.",
  execute = function(words)
    local options = options_of(words)
    local parsed, help = busted.parse(options.words)
    if not parsed then
      print(help .. HELP)
      return status.FINE
    end
    options.output = parsed.output
    if options.watch then return require "wits.app.test.watch"(options, roots_of(parsed)) end
    return require "wits.app.test.runner"(options)
  end,
}
