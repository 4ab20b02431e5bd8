-- The command line. Each file in commands/ is one command.
local argparse = require "argparse"
local installation = require "wits.app.installation"
local lfs = require "lfs"
local status = require "wits.app.cli.status"

---@class wits.Command
---@field summary string one line for `wits --help`
---@field declare? fun(parser: table) adds its arguments to an argparse parser
---@field execute fun(options: table): integer gets what was parsed or, with no `declare`, the words

---@return table<string, wits.Command>, string[]
local function find_commands()
  local commands, names = {}, {}
  for file in lfs.dir(installation.library .. "/wits/app/cli/commands") do
    local name = file:match("^(%l+)%.lua$")
    if name then
      commands[name] = require("wits.app.cli.commands." .. name)
      table.insert(names, name)
    end
  end
  table.sort(names)
  return commands, names
end

local function refuse(parser, message)
  status.fail(status.USAGE, "%s\nTry '%s --help'.", message, parser:_get_fullname())
end

local function new_parser(commands, names)
  local parser = argparse("wits", "Write game AI in Lua, watch it run, and test it.")
  parser:command_target("command"):help_max_width(100):usage_max_width(100)
  parser:epilog("'wits COMMAND --help' lists a command's options.")
  parser.error = refuse
  parser:flag("--version", "Show the version and exit."):action(function()
    print("wits " .. installation.version)
    os.exit(status.FINE, true)
  end)
  for _, name in ipairs(names) do
    local command = commands[name]
    local subparser = parser:command(name):summary(command.summary):description(command.summary)
    subparser.error = refuse
    if command.declare then command.declare(subparser) end
  end
  return parser
end

local function dispatch(words)
  local commands, names = find_commands()
  local command = commands[words[1]]
  if command and not command.declare then return command.execute { table.unpack(words, 2) } end

  local parser = new_parser(commands, names)
  if #words == 0 then status.fail(status.USAGE, "name a command\n\n%s", parser:get_help()) end
  local options = parser:parse(words)
  return commands[options.command].execute(options)
end

---@param words string[] the arguments after the program's name
---@return integer status
return function(words) return status.of(dispatch, words) end
