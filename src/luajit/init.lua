-- wits for LÖVE and LuaJIT: the host's side of the API. Scenes run in the library's own Lua 5.4.
local PACKAGE = (...):gsub("%.init$", "") .. "."
local ffi = require "ffi"
local Handles = require(PACKAGE .. "handles") ---@type wits.jit.Handles
local Runtime = require(PACKAGE .. "runtime") ---@type wits.jit.Runtime
local library = require(PACKAGE .. "library")
local messages = require(PACKAGE .. "messages")
local proxies = require(PACKAGE .. "proxies")

local love = rawget(_G, "love")

local FOR_SCRIPTS = { machine = true, sense = true, tree = true, back = true, world = true }

local wits = { version = ffi.string(library.wits_version()) }

---@param path string
---@return string? content
---@return string? reason
local function read_from_game(path)
  local content = love.filesystem.read(path)
  return content, not content and path .. ": the game has no such file" or nil
end

---@param path any
---@return boolean
local function is_in_game(path)
  local is_relative = type(path) == "string" and not (path:find "^[/\\]" or path:find "^%a:")
  return is_relative and love and love.filesystem and true
end

---@param path any
---@param given table
---@return table options in which the tables among the globals stay the game's own
local function prepare_options(path, given)
  local options = { read = is_in_game(path) and read_from_game or nil }
  for key, value in pairs(given) do
    options[key] = value
  end
  if type(given.globals) == "table" then
    options.globals = {}
    for name, value in pairs(given.globals) do
      options.globals[name] = messages.by_handle(value)
    end
  end
  return options
end

---Loads a scene and runs its `setup`, or raises with the file and line.
---@param path string a folder with main.lua, or one .lua file
---@param options? table as in Lua 5.4
---@return any world
function wits.load(path, options)
  if options == nil or type(options) == "table" then
    options = prepare_options(path, options or {})
  end
  local runtime = Runtime.open()
  runtime.handles.new_proxy = proxies.maker(runtime)
  local ok, result = pcall(runtime.request, runtime, "load", path, options)
  if ok then
    -- The collector cannot see the megabytes behind a world, and must not let dropped ones pile up.
    if collectgarbage "isrunning" then collectgarbage("step", 2048) end
    return result
  end
  runtime:close()
  error(result, 0)
end

---@param value any
---@return boolean
local function is_agent(value)
  return type(value) == "table" and Handles.is_proxy(value) and rawget(value, "wits_id") ~= nil
end

for _, name in ipairs { "memories", "forget", "pick", "claim" } do
  wits[name] = function(agent, ...)
    if not is_agent(agent) then
      Runtime.raise(("%s: agent must be an agent, not a %s"):format(name, type(agent)))
    end
    return proxies.runtime_of(agent):request("module")[name](agent, ...)
  end
end

local function copy_fields(proxy, copies)
  local copy = {}
  copies[proxy] = copy
  for key, value in proxies.pairs(proxy) do
    local is_table = proxies.is_shared(value)
    copy[key] = is_table and (copies[value] or copy_fields(value, copies)) or value
  end
  return copy
end

---Copies a table of the scene's, or an agent's fields, into plain tables. Agents in it stay agents.
---@param value any anything else is given back as it is
---@return any
function wits.copy(value)
  if type(value) == "function" or not Handles.is_proxy(value) then return value end
  return copy_fields(value, {})
end

return setmetatable(wits, {
  __index = function(_, name)
    if not FOR_SCRIPTS[name] then return nil end
    Runtime.raise(
      ("wits.%s is for a scene's scripts: a game gets its world from wits.load"):format(name)
    )
  end,
})
