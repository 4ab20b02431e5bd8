-- busted runs inside this executable, so it has Lua 5.4 and the module whatever `lua` is.
local installation = require "wits.app.installation"
local paths = require "wits.paths"
local status = require "wits.app.cli.status"
local system = require "wits.os.system"
local terminal = require "wits.app.cli.terminal"
local unicode = require "wits.app.cli.unicode"

local busted = {}

local function with_own_lua(words) return { "--ignore-lua", table.unpack(words) } end

---busted's own choice of output ignores NO_COLOR.
local function defaults()
  local output = terminal.has_color(io.stdout) and "utfTerminal" or "plainTerminal"
  return { standalone = false, output = output }
end

---busted would exit 1 both for wrong usage and after its help.
---@param words string[]
---@return table? options
---@return string? help
function busted.parse(words)
  if not package.searchpath("busted.runner", package.path) then
    status.fail(status.FAULT, "busted is not installed for Lua 5.4 (Debian: lua-busted)")
  end
  local parser = require "busted.modules.cli"(defaults())
  parser:set_name("wits test")
  local parsed, message = parser:parse(with_own_lua(words))
  -- busted 2.3 gives its help among the options, and earlier versions as an error.
  if parsed and parsed.helpText then return nil, parsed.helpText end
  if parsed then return parsed end
  message = message:gsub("^wits test: error: ", ""):gsub("; re%-run with %-%-help.*", "")
  if message:find("^Usage:") then return nil, message end
  status.fail(status.USAGE, "%s\nTry 'wits test --help'.", message)
end

---@param fields table
---@param ... string keys
local function make_printable(fields, ...)
  for _, key in ipairs { ... } do
    if type(fields[key]) == "string" then fields[key] = unicode.printable(fields[key]) end
  end
end

---busted prints failures itself, and they quote the scene's names and messages. Each of its output
---formats gets them from the `format` of one base handler.
local function escape_failures()
  local new_handler = require "busted.outputHandlers.base"
  package.loaded["busted.outputHandlers.base"] = function()
    local handler = new_handler()
    local format = handler.format
    function handler.format(...)
      local result = format(...)
      make_printable(result, "name", "message")
      make_printable(result.trace or {}, "message", "traceback", "short_src")
      return result
    end
    return handler
  end
end

---A spec finds its scene from its own name, which should have the same slashes on every platform.
local function name_specs_alike()
  local loader = require "busted.modules.files.lua"
  local load_spec = loader.load
  function loader.load(context, path) return load_spec(context, paths.normal(path)) end
end

---A machine written in a spec calls the spec's own library, and the time limit can only stop
---it inside the sandbox's versions of these functions.
local function guard_library()
  local sandbox = require "wits.sandbox"
  _G.xpcall = sandbox._G.xpcall
  for library, names in pairs {
    coroutine = { "resume", "wrap", "close" },
    string = { "find", "match", "gmatch", "gsub" },
  } do
    for _, name in ipairs(names) do
      _G[library][name] = sandbox[library][name]
    end
  end
end

---Runs the specs, which busted does only once in a process.
---@param words string[]
---@return boolean passed
function busted.run(words)
  system.setenv("WITS", installation.executable)
  _G.arg = with_own_lua(words)
  package.preload["busted.outputHandlers.json"] = function()
    return (require "wits.app.test.json_output")
  end
  escape_failures()
  name_specs_alike()
  guard_library()
  -- In place of the process, busted's `exit` ends only the call.
  require("busted.compatibility").exit = function(code) error({ exit = code }, 0) end
  local ended, how = pcall(function() require "busted.runner"(defaults()) end)
  if not (ended or type(how) == "table" and how.exit) then error(how, 0) end
  io.stdout:flush()
  return ended or type(how) == "table" and how.exit == 0
end

return busted
