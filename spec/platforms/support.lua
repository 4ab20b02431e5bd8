-- Starts the programs of other platforms. all.sh has set up Wine, and unpacked the zip.
local process = require "spec.support.process"

local BUILD, UNPACKED = assert(os.getenv "BUILD"), assert(os.getenv "UNPACKED")

local support = { unpacked = UNPACKED, cross = BUILD .. "/cross" }

--- A path from the root, as a Windows user would write it.
function support.windows_path(path) return "Z:" .. path:gsub("/", "\\") end

--- Starts a Windows program, in `folder` if one is given.
function support.wine(words, folder)
  local command = { "env", "-C", folder or ".", "wine", table.unpack(words) }
  for name, value in pairs(words) do
    if type(name) == "string" then command[name] = value end
  end
  command.DISPLAY = os.getenv "DISPLAY"
  return process.start(command)
end

function support.start_wits(words, folder)
  table.insert(words, 1, UNPACKED .. "/bin/wits.exe")
  return support.wine(words, folder)
end

--- Waits for a program that has to succeed, and gives what it printed.
function support.output_of(program)
  local ran = program:finish()
  assert(ran.status == 0, ("status %s:\n%s\n%s"):format(ran.status, ran.out, ran.err))
  return ran.out
end

function support.wits(words, folder) return support.output_of(support.start_wits(words, folder)) end

local HOST = "spec/platforms/host.lua"
local LUA_PATH = BUILD .. "/lua/?.lua;" .. BUILD .. "/lua/?/init.lua;/usr/share/lua/5.4/?.lua"

--- Each runs host.lua in its platform's stock Lua, and gives the hash.
support.hosts = {
  Linux = function(...)
    local cpath = BUILD .. "/lua/?.so"
    return support.output_of(
      process.start { LUA_PATH = LUA_PATH, LUA_CPATH = cpath, "lua5.4", HOST, ... }
    )
  end,
  ARM64 = function(...)
    local arm = support.cross .. "/arm64"
    local words = { "qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", arm .. "/bin/lua", HOST, ... }
    words.LUA_PATH, words.LUA_CPATH = LUA_PATH, arm .. "/lib/?.so"
    return support.output_of(process.start(words))
  end,
  Windows = function(...)
    local words = { support.cross .. "/windows/bin/lua.exe", HOST, ... }
    words.LUA_PATH, words.LUA_CPATH = LUA_PATH, support.cross .. "/windows/lib/lua/5.4/?.dll"
    return support.output_of(support.wine(words))
  end,
}

return support
