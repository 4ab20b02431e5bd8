-- Checks for the values of options. Each is an argparse converter: a value, or nil and why not.
local lfs = require "lfs"
local paths = require "wits.paths"

local arguments = {}

---@param option string
---@param least? integer
---@param most? integer
function arguments.integer(option, least, most)
  local range = most and (" from %d to %d"):format(least, most)
    or least and (", %d or more"):format(least)
  return function(word)
    local number = math.tointeger(tonumber(word))
    if number and number >= (least or number) and number <= (most or number) then return number end
    return nil, ("%s takes a whole number%s, not '%s'"):format(option, range or "", word)
  end
end

---@param option string
function arguments.seconds(option)
  return function(word)
    local number = tonumber(word)
    if number and number >= 0 and number <= 1e9 then return number end
    return nil, ("%s takes a number of seconds from 0 to 1e9, not '%s'"):format(option, word)
  end
end

---Gives `{ key, value }`.
---@param option string
function arguments.assignment(option)
  return function(word)
    local key, value = word:match("^([^=]+)=(.*)$")
    if key then return { key, value } end
    return nil, ("%s takes key=value, not '%s'"):format(option, word)
  end
end

---Any path.
arguments.path = paths.normal

---@param option string
function arguments.folder(option)
  return function(word)
    word = paths.normal(word)
    if lfs.attributes(word, "mode") == "directory" then return word end
    return nil, ("%s: there is no folder '%s'"):format(option, word)
  end
end

---A file to be written later, refused now if that is bound to fail.
---@param option string
---@param streams? boolean whether "-" may stand for standard output
function arguments.output(option, streams)
  return function(word)
    if word == "-" and streams then return word end
    word = paths.normal(word)
    if word == "" or word == "-" or lfs.attributes(word, "mode") == "directory" then
      return nil, ("%s takes the name of a file, not '%s'"):format(option, word)
    end
    local found, reason = arguments.folder(option)(word:match("^(.*/)") or ".")
    return found and word, reason
  end
end

return arguments
