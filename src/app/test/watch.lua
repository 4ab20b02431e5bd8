-- `wits test --watch`: each round runs in a new process, which says what files it read.
local Watcher = require "wits.os.watcher"
local Worker = require "wits.app.cli.worker"
local lfs = require "lfs"
local log = require "wits.app.cli.log"
local process = require "wits.os.process"
local status = require "wits.app.cli.status"
local system = require "wits.os.system"

local read = require("wits.map.reading").from_disk

local INTERVAL = 0.1 -- seconds

---Adds the Lua files at or under a path. Links to folders are followed only at the top.
---@param found table<string, true>
local function find_lua(path, found)
  local listed, entries, folder = pcall(lfs.dir, path)
  if not listed then found[path] = true end
  for name in listed and entries or next, folder or {} do
    local entry = path .. "/" .. name
    local inside = lfs.symlinkattributes(entry, "mode") == "directory" or name:find "%.lua$"
    if inside and name:sub(1, 1) ~= "." then find_lua(entry, found) end
  end
end

---@param roots string[]
---@return table<string, true>
local function spec_files(roots)
  local found = {}
  for _, root in ipairs(roots) do
    find_lua(root, found)
  end
  return found
end

---@param options wits.TestOptions
---@return table<string, true>? files none if the round broke off
local function run_round(options)
  local worker <close> = Worker.start(true)
  worker:ask("test.round", options)
  while not process.ready({ worker.link }, INTERVAL) do
    if system.signal() then return nil end
  end
  local reply = worker:reply()
  if reply.failure and not system.signal() then log.say(reply.failure.message) end
  if reply.value then worker:call "test.check_output" end
  return reply.value
end

---@param watcher wits.Watcher
---@param watched table<string, true>
---@param files table<string, true>
---@return boolean grew
local function add(watcher, watched, files)
  local grew = false
  for path in pairs(files) do
    if not watched[path] then watcher:note(path, (read(path))) end
    grew, watched[path] = grew or not watched[path], true
  end
  return grew
end

---@param options wits.TestOptions
---@param roots string[] the files and folders of specs
---@return integer status
return function(options, roots)
  system.catch_signals()
  local files = {}
  while not system.signal() do
    -- What is known already is noted before the round, so that a save during it counts.
    local watcher, watched = Watcher.new(read), {}
    add(watcher, watched, files)
    add(watcher, watched, spec_files(roots))
    files = run_round(options) or files
    add(watcher, watched, files)
    if system.signal() then break end
    log.say "waiting for a change; Ctrl-C stops"
    repeat
      system.sleep(INTERVAL)
    until system.signal()
      or add(watcher, watched, spec_files(roots))
      or watcher:poll(system.clock())
  end
  return status.FINE
end
