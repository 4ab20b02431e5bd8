local arguments = require "wits.app.cli.arguments"
local dkjson = require "dkjson"
local installation = require "wits.app.installation"
local json = require "wits.app.cli.json"
local paths = require "wits.paths"
local scaffold = require "wits.app.new.scaffold"
local shell = require "wits.app.cli.shell"
local status = require "wits.app.cli.status"
local system = require "wits.os.system"
local terminal = require "wits.app.cli.terminal"

local TEMPLATE = installation.library .. "/wits/app/new/template/"

local function declare(parser)
  parser
    :argument("dir", "The folder, which is made if it is not there.")
    :argname("DIR")
    :convert(arguments.path)
end

---For lua-language-server, which comes with annotations for busted.
---@return string
local function editor_settings()
  local settings = json.sorted {
    ["runtime.version"] = "Lua 5.4",
    ["workspace.checkThirdParty"] = false,
    ["workspace.library"] = {
      installation.library .. "/wits/types",
      "${3rd}/busted/library",
      "${3rd}/luassert/library",
    },
  }
  return dkjson.encode(settings, { indent = true }) .. "\n"
end

---@param name string
---@return wits.NewFile
local function from_template(name)
  local file <close> = assert(io.open(TEMPLATE .. name, "rb"))
  return { name = name, text = file:read "a" }
end

local function same_file(path, other_path)
  local identity = system.identify(path)
  return identity and identity == system.identify(other_path)
end

---The name that this executable answers to in a shell, from any folder.
---@return string
local function own_name()
  local name = paths.on_windows and "/wits.exe" or "/wits"
  for folder in (os.getenv "PATH" or ""):gmatch(paths.on_windows and "[^;]+" or "[^:]+") do
    if same_file(folder .. name, installation.executable) then return "wits" end
  end
  return shell.path(installation.executable)
end

local function execute(options)
  if options.dir == "" then status.fail(status.USAGE, "DIR is empty; '.' is this folder") end
  scaffold(options.dir, {
    from_template "main.lua",
    from_template "guard.lua",
    from_template "spec/guard_spec.lua",
    { name = ".luarc.json", text = editor_settings() },
  })
  local wits = own_name()
  print "Made main.lua, guard.lua, spec/guard_spec.lua and .luarc.json. Next:\n"
  if not same_file(options.dir, ".") then
    terminal.write(io.stdout, "  cd ", shell.path(options.dir), "\n")
  end
  terminal.write(io.stdout, ("  %s test\n  %s run .\n\n"):format(wits, wits))
  print "While the window is open, change guard.lua and save."
  return status.FINE
end

---@type wits.Command
return {
  summary = "Start a project: a working scene, its spec and editor settings.",
  declare = declare,
  execute = execute,
}
