local dkjson = require "dkjson"
local installation = require "wits.app.installation"
local json = require "wits.app.cli.json"
local lfs = require "lfs"
local scaffold = require "wits.app.new.scaffold"
local status = require "wits.app.cli.status"
local terminal = require "wits.app.cli.terminal"

local TEMPLATE = installation.library .. "/wits/app/new/template/"

local function declare(parser)
  parser:argument("dir", "The folder, which is made if it is not there."):argname("DIR")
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

---@param path string
---@return string word that a shell hands to a command as this path
local function shell_word(path)
  path = path:gsub("^%-", "./-")
  if not path:find "[^%w_./\128-\255-]" then return path end
  return "'" .. path:gsub("'", [['\'']]) .. "'"
end

local function same_file(path, other_path)
  local file, other = lfs.attributes(path), lfs.attributes(other_path)
  return file and other and file.dev == other.dev and file.ino == other.ino
end

---The name that this executable answers to in a shell, from any folder.
---@return string
local function own_name()
  for folder in (os.getenv "PATH" or ""):gmatch "[^:]+" do
    if same_file(folder .. "/wits", installation.executable) then return "wits" end
  end
  return shell_word(installation.executable)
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
    terminal.write(io.stdout, "  cd ", shell_word(options.dir), "\n")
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
