-- The Lua libraries that wits uses and does not bring with it.
local dependency = {}

local PACKAGES = {
  argparse = { rock = "argparse", debian = "lua-argparse" },
  dkjson = { rock = "dkjson", debian = "lua-dkjson" },
  lfs = { rock = "luafilesystem", debian = "lua-filesystem" },
  luassert = { rock = "luassert", debian = "lua-luassert" },
}

local ADVICE = "needs the Lua library %s (%s). Install it with "
  .. "`luarocks --lua-version 5.4 install %s`, or as Debian's %s"

---@param name string
---@return any module nil if it cannot be loaded
---@return string? advice what to install, worded to follow the name of whatever needs it
function dependency.load(name)
  local loaded, result = pcall(require, name)
  if loaded then return result end
  if type(result) ~= "string" then error(result, 0) end
  local names, cause =
    PACKAGES[name], result:match("module '.-' not found") or result:match("[^\n]*")
  return nil, ADVICE:format(names.rock, cause, names.rock, names.debian)
end

return dependency
