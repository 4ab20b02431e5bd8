-- Starts programs as a user would, and waits on what they print.
local lfs = require "lfs"
local on_windows = require("wits.paths").on_windows
local system = require "wits.os.system"
local quote = require("pl.utils").quote_arg

local PATIENCE = 60 -- seconds; only a failure takes this long
local LIFETIME = 120 -- seconds of processor time: a runaway ends even if the specs are killed

-- stylua: ignore
local OFF_THE_DESKTOP = {
  "env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "-u", "SDL_VIDEODRIVER",
  "DBUS_SESSION_BUS_ADDRESS=disabled:", "DBUS_SYSTEM_BUS_ADDRESS=disabled:",
}

local process = {}

local Process = {}
Process.__index = Process

--- Leaves the rest of a spec pending on Windows.
local function need_posix(what)
  if on_windows then require "busted.core"().pending(what .. " needs POSIX") end
end

--- `words` is the program and its arguments; its named fields are added to the environment.
function process.start(words)
  need_posix "starting a program"
  local command = { table.unpack(OFF_THE_DESKTOP) }
  for name, value in pairs(words) do
    if type(name) == "string" then table.insert(command, name .. "=" .. value) end
  end
  for _, word in ipairs(words) do
    table.insert(command, tostring(word))
  end
  -- Once both sides have them open the files lose their names, so that a killed run leaves none.
  local out, err = os.tmpname(), os.tmpname()
  local self = { files = { out = assert(io.open(out)), err = assert(io.open(err)) }, seen = {} }
  local script = "ulimit -S -t %d; exec 3>%s 2>%s; echo $$; exec %s >&3 3>&-"
  self.pipe = assert(io.popen(script:format(LIFETIME, out, err, quote(command))))
  self.id = self.pipe:read("n")
  assert(os.remove(out) and os.remove(err))
  return setmetatable(self, Process) -- after the pipe, whose finalizer waits, so as to go before it
end

--- Starts the `wits` that is running the specs, in `folder` if one is given.
function process.start_wits(words, folder)
  table.insert(words, 1, os.getenv("WITS"))
  if folder then
    table.move(words, 1, #words, 4)
    words[1], words[2], words[3] = "env", "-C", folder
  end
  return process.start(words)
end

--- Calls `probe` until it gives something.
function process.wait_until(probe, describe)
  local deadline = system.clock() + PATIENCE
  repeat
    local results = { probe() }
    if results[1] then return table.unpack(results) end
    system.sleep(0.01)
  until system.clock() > deadline
  error("gave up waiting for " .. describe(), 3)
end

--- All that it has written to "out" or "err" so far.
function Process:read(stream)
  self.files[stream]:seek("set")
  return self.files[stream]:read("a")
end

--- One that has ended stays a zombie until `finish`.
function Process:has_ended()
  local stat <close> = assert(io.open(("/proc/%d/stat"):format(self.id)))
  return stat:read("a"):match(".*%) (%a)") == "Z"
end

--- As `process.wait_until`, but it fails at once if this process ends first.
function Process:wait_until(probe, what)
  local function describe()
    return ("%s in:\n%s\n%s"):format(what, self:read("out"):sub(-2000), self:read("err"))
  end
  return process.wait_until(function()
    local ended = self:has_ended() -- before the probe, which then sees its last words
    local results = { probe() }
    if ended and not results[1] then error("the process ended without " .. describe(), 0) end
    return table.unpack(results)
  end, describe)
end

--- Waits for a pattern on "out" or "err", after whatever was last waited for there.
function Process:await(stream, pattern)
  local function search() return self:read(stream):find(pattern, self.seen[stream]) end
  local found = { self:wait_until(search, "'" .. pattern .. "'") }
  self.seen[stream] = found[2] + 1
  return table.unpack(found, 3)
end

function Process:signal(name) os.execute(("kill -%s %d"):format(name, self.id)) end

--- Waits for the end, and gives { status, out, err }.
function Process:finish()
  local _, how, code = self.pipe:close()
  local result =
    { status = how == "exit" and code or how, out = self:read("out"), err = self:read("err") }
  self.files.out:close()
  self.files.err:close()
  self.pipe = nil
  return result
end

function Process:stop(signal)
  if not self.pipe then return end
  self:signal(signal or "KILL")
  return self:finish()
end

-- A spec that fails halfway leaves no process behind.
function Process:__close() self:stop() end
Process.__gc = Process.__close

function process.run(words) return process.start(words):finish() end

local function take_file(path)
  local file <close> = assert(io.open(path))
  return file:read("a"), os.remove(path)
end

local function wits_on_windows(words, folder)
  local command, usual = { [0] = ('"%s"'):format(os.getenv("WITS")) }, {}
  for name, value in pairs(words) do
    if type(name) == "number" then
      command[name] = '"' .. tostring(value):gsub('(\\*)"', '%1%1\\"'):gsub("\\+$", "%0%0") .. '"'
    else
      usual[name] = os.getenv(name) or ""
      system.setenv(name, value)
    end
  end
  local out, err, here = os.tmpname(), os.tmpname(), lfs.currentdir()
  assert(lfs.chdir(folder or here))
  -- cmd takes away the outermost quotes.
  local _, _, status =
    os.execute(('"%s >"%s" 2>"%s""'):format(table.concat(command, " ", 0), out, err))
  lfs.chdir(here)
  for name, value in pairs(usual) do
    system.setenv(name, value)
  end
  return { status = status, out = take_file(out), err = (take_file(err)) }
end

--- Runs `wits` to its end. Of all that is here, this alone works on Windows too.
function process.wits(words, folder)
  if on_windows then return wits_on_windows(words, folder) end
  return process.start_wits(words, folder):finish()
end

--- What a line of shell shows on a colour terminal, with `environment` added.
function process.on_terminal(line, environment)
  local words = { "script", "-qec", line .. " </dev/null", "/dev/null", TERM = "xterm" }
  for name, value in pairs(environment) do
    words[name] = value
  end
  return process.run(words).out
end

return process
