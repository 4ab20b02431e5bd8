-- The command line. Each command has a folder beside this one.
local dependency = require "wits.dependency"
local status = require "wits.app.cli.status"

-- Before the modules that use them, which would fail with a list of paths and a traceback.
for _, name in ipairs { "argparse", "dkjson", "lfs" } do
  local found, advice = dependency.load(name)
  if not found then
    io.stderr:write("wits: the command ", advice, "\n")
    return function() return status.FAULT end
  end
end

local Worker = require "wits.app.cli.worker"
local argparse = require "argparse"
local installation = require "wits.app.installation"

---@class wits.Command
---@field summary string one line for `wits --help`
---@field declare? fun(parser: table) adds its arguments to an argparse parser
---@field execute fun(options: table): integer gets what was parsed or, with no `declare`, the words

local COMMANDS = { "check", "explore", "graph", "new", "replay", "run", "sweep", "test" }

---@return wits.Command
local function command_named(name) return (require("wits.app." .. name .. ".command")) end

local function refuse(parser, message)
  status.fail(status.USAGE, "%s\nTry '%s --help'.", message, parser:_get_fullname())
end

---Ends the process, as argparse would, but not with success if the text cannot be written.
---@param text string
local function answer(text)
  os.exit(
    status.of(function()
      print(text)
      return status.FINE
    end),
    true
  )
end

local function take_over_endings(parser)
  parser.error = refuse
  parser:add_help { action = function() answer(parser:get_help()) end }
end

local function new_parser(names)
  local parser = argparse("wits", "Write game AI in Lua, watch it run, and test it.")
  parser:help_max_width(100):usage_max_width(100)
  parser:epilog("'wits COMMAND --help' lists a command's options.")
  take_over_endings(parser)
  parser
    :flag("--version", "Show the version and exit.")
    :action(function() answer("wits " .. installation.version) end)
  for _, name in ipairs(names) do
    local command = command_named(name)
    local subparser = parser:command(name):summary(command.summary):description(command.summary)
    take_over_endings(subparser)
    if command.declare then command.declare(subparser) end
  end
  return parser
end

---argparse would take the value in `--seed -3` for an option.
local function with_negatives_attached(words)
  local result = {}
  for _, word in ipairs(words) do
    if word:find("^%-%.?%d") and (result[#result] or ""):find("^%-%-[^=]+$") then
      result[#result] = result[#result] .. "=" .. word
    else
      table.insert(result, word)
    end
  end
  return result
end

---Only the command that is named gets loaded, so that specs start with no module of the library.
local function dispatch(words)
  if words[1] == Worker.ARGUMENT then return Worker.serve() end
  local names = COMMANDS
  for _, name in ipairs(names) do
    if name == words[1] then
      local command = command_named(name)
      if not command.declare then return command.execute { table.unpack(words, 2) } end
      return command.execute(new_parser({ name }):parse(with_negatives_attached(words)))
    end
  end

  local parser = new_parser(names)
  if #words > 0 then parser:parse(words) end -- ends with the help, the version or a refusal
  status.fail(status.USAGE, "name a command\n\n%s", parser:get_help())
end

---@param words string[] the arguments after the program's name
---@return integer status
return function(words) return status.of(dispatch, words) end
