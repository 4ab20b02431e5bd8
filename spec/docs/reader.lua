-- Follows a page of the manual from top to bottom in a temporary folder, as a reader would.
-- docs/architecture.md says what becomes of each kind of block.
local dir = require "pl.dir"
local file = require "pl.file"
local lfs = require "lfs"
local markdown = require "spec.docs.markdown"
local new_folder = require "spec.support.folder"
local path = require "pl.path"
local process = require "spec.support.process"
local stringx = require "pl.stringx"
local tablex = require "pl.tablex"
local wits = require "wits"

local LINKED = { "assets", "build", "docs", "scripts" }
local OUTPUT = { [""] = true, text = true, json = true }
-- No page gets to install anything, or to reach another machine.
local PROGRAMS = tablex.makeset(stringx.split "cat cd cp dot export grep lua5.4 sed wits")

local Reader = {}
Reader.__index = Reader

function Reader.open(page)
  local folder = new_folder()
  for _, name in ipairs(LINKED) do
    assert(lfs.link(path.abspath(name), folder:file(name), true))
  end
  assert(lfs.mkdir(folder:file ".bin"))
  assert(lfs.link(path.abspath "spec/docs/wits.sh", folder:file ".bin/wits", true))
  local blocks = markdown.read(page).blocks
  return setmetatable({ page = page, blocks = blocks, folder = folder, here = folder.path }, Reader)
end

function Reader:__close() self.folder:remove() end

local function check(holds, block, format, ...)
  if not holds then error(block.where .. ": " .. format:format(...), 0) end
end

local function squeezed(text) return (text:gsub("%s+", " ")) end

--- Whether a file has the block's text, indentation aside.
function Reader.quotes(block, source)
  return squeezed(file.read(source)):find(stringx.strip(squeezed(block.text)), 1, true) ~= nil
end

local function quotes_what_is_compiled(block)
  for _, folder in ipairs { "docs/examples", "include" } do
    for _, source in ipairs(path.isdir(folder) and dir.getallfiles(folder) or {}) do
      if Reader.quotes(block, source) then return true end
    end
  end
end

--- Fails unless `output` has the lines that are `shown`, in which "..." stands for anything.
function Reader.compare(block, output, shown)
  local pattern = (shown or block.text):gsub("%p", "%%%0"):gsub("\n?%%.%%.%%.\n?", ".-")
  check(("\n" .. output):find("\n" .. pattern), block, "the output is\n%s", output)
end

--- Runs a block of Lua, with `globals`, and then `more` where it sees the block's variables.
function Reader.lua(block, globals, more)
  local given = { wits = wits, assert = require "luassert", it = function(_, spec) spec() end }
  local environment = setmetatable(tablex.update(given, globals or {}), { __index = _G })
  local page, line = block.where:match "(.*):(.*)"
  local text = ("\n"):rep(tonumber(line)) .. block.text .. (more or "")
  return assert(load(text, "@" .. page, "t", environment))()
end

--- Runs a block of Lua as it stands. A machine that it makes and leaves unused runs for a second.
local function lua_alone(block)
  local machines = {}
  local function machine(...)
    table.insert(machines, wits.machine(...))
    return machines[#machines]
  end
  local watched = setmetatable({ machine = machine }, { __index = wits })
  local function find(name) return name == "wits" and watched or require(name) end
  local result = Reader.lua(block, { wits = watched, require = find })
  check(result == nil, block, "nothing uses what this returns: set it up in examples_spec.lua")
  for _, brain in ipairs(block.text:find ":spawn" and {} or machines) do
    local world = wits.world()
    world:spawn { brain = brain }
    world:run(1)
  end
end

local function check_programs(block, commands)
  local plain = commands:gsub("\\\n", ""):gsub("%b''", ""):gsub('%b""', ""):gsub("#[^\n]*", "")
  for command in plain:gsub("exec ", ""):gmatch "[^\n;|&(`]+" do
    local program = command:match "%S+"
    check(not program or PROGRAMS[program], block, "no spec may run %s: mark the block", program)
  end
end

--- Gives what the commands printed, and their status. A `cd` lasts for the rest of the page.
function Reader:start(block, commands, variables)
  check_programs(block, commands)
  local script = 'cd "$1"; trap "pwd >&3" EXIT; exec 3>&2 2>&1\n' .. commands
  local words = { "bash", "-e", "-o", "pipefail", "-c", script, "bash", self.here }
  words.PATH = self.folder:file ".bin:" .. os.getenv "PATH"
  local result = process.run(tablex.update(words, variables or {}))
  self.here = result.err:match "(.*)\n" or self.here
  return result.out, result.status
end

--- Runs a block of commands, which have to succeed.
function Reader:shell(block, variables)
  local output, status = self:start(block, block.text, variables)
  check(status == 0, block, "the status is %s, after\n%s", status, output)
end

--- Runs the command after "$ ", and compares its output unless that `varies`.
function Reader:console(block, varies)
  local command, shown = block.text:match "^%$ ([^\n]*)\n(.*)"
  check(command, block, "this does not start with a command")
  local output, status = self:start(block, command)
  check(status == 0 or status == 1, block, "the status is %s, after\n%s", status, output)
  if not varies then Reader.compare(block, output, shown) end
end

function Reader:follow(block)
  local runner = (block.mark or ""):match "^run by: (%S+)"
  if runner then return check(path.isfile(runner), block, "there is no file %s", runner) end
  if (block.mark or ""):find "^not run: %S" then return end
  if block.language == "console" or block.text:find "^%$ " then return self:console(block) end
  if OUTPUT[block.language] or quotes_what_is_compiled(block) then return end
  if block.language == "sh" then return self:shell(block) end
  check(block.language == "lua", block, "nothing runs this block: mark it")
  lua_alone(block)
end

--- Follows the page as far as the next block that has `text`, and leaves that to the caller.
function Reader:take(text)
  while self.blocks[1] do
    local block = table.remove(self.blocks, 1)
    if block.text:find(text, 1, true) then return block end
    self:follow(block)
  end
  error(("%s has no further block with '%s'"):format(self.page, text), 2)
end

function Reader:finish()
  for _, block in ipairs(self.blocks) do
    self:follow(block)
  end
end

return Reader
