-- busted runs inside this executable, so it has Lua 5.4 and the module whatever `lua` is.
local installation = require "wits.app.installation"
local status = require "wits.app.status"
local system = require "wits.platform.system"

---busted would exit 1 both for wrong usage and after its help.
---@return string? help
local function check_usage(words)
  local parser = require "busted.modules.cli" { standalone = false, output = "utfTerminal" }
  parser:set_name("wits test")
  local parsed, message = parser:parse(table.move(words, 1, #words, 1, {}))
  if parsed then return nil end
  message = message:gsub("^wits test: error: ", ""):gsub("; re%-run with %-%-help.*", "")
  if message:find("^Usage:") then return message end
  status.fail(status.USAGE, "%s\nTry 'wits test --help'.", message)
end

---@type wits.Command
return {
  summary = "Run busted specs with no display; takes busted's arguments.",
  execute = function(words)
    if not package.searchpath("busted.runner", package.path) then
      status.fail(status.FAULT, "busted is not installed for Lua 5.4 (Debian: lua-busted)")
    end
    table.insert(words, 1, "--ignore-lua")
    local help = check_usage(words)
    if help then
      print(help)
      return status.FINE
    end
    system.setenv("WITS", installation.executable)
    _G.arg = words
    require "busted.runner" { standalone = false }
    return status.FINE -- busted itself exits when a spec fails
  end,
}
