-- Turns the words of `--set` into values of each param's own type.
local misuse = require "wits.misuse"

local BOOLEANS = { ["true"] = true, ["false"] = false }

---@type table<string, { wanted: string, read: fun(word: string): any }>
local TYPES = {
  string = { wanted = "text", read = function(word) return word end },
  boolean = { wanted = "true or false", read = function(word) return BOOLEANS[word:lower()] end },
  number = {
    wanted = "a number",
    read = function(word)
      local number = tonumber(word)
      return number and number - number == 0 and number or nil
    end,
  },
  table = {
    wanted = "a table in JSON",
    read = function(word)
      local _, value, after = pcall(require("dkjson").decode, word, 1, nil, nil, nil)
      return type(value) == "table" and not word:find("%S", after) and value or nil
    end,
  },
}

local params = {}

---@param words table<string, string>
---@param defaults table<string, any>
---@return table<string, any>? values
---@return string? reason
function params.read(words, defaults)
  local values = {}
  for _, name in ipairs(misuse.keys(words)) do
    local default = defaults[name]
    if default == nil then
      return nil, "--set: " .. misuse.unknown("param", name, misuse.keys(defaults))
    end
    local kind = TYPES[type(default)]
    if not kind then
      return nil, ("--set cannot set %s, which is a %s"):format(name, type(default))
    end
    values[name] = kind.read(words[name])
    if values[name] == nil then
      return nil, ("--set %s takes %s, not '%s'"):format(name, kind.wanted, words[name])
    end
  end
  return values
end

return params
