-- What the specs in this folder share. They run under LuaJIT, by `make test-love`.
-- luacheck: std +luajit
local dir = require "pl.dir"
local file = require "pl.file"
local path = require "pl.path"
local utils = require "pl.utils"

local support = { build = path.abspath(os.getenv "BUILD" or "build") }

local root = os.tmpname()
assert(os.remove(root) and dir.makepath(root))
support.cleaner = newproxy(true)
getmetatable(support.cleaner).__gc = function() os.execute("rm -r " .. utils.quote_arg(root)) end

local folders = 0

--- A new temporary folder, with these files.
function support.folder(files)
  folders = folders + 1
  local folder = ("%s/folder %d"):format(root, folders)
  assert(dir.makepath(folder))
  for name, text in pairs(files or {}) do
    dir.makepath(path.dirname(folder .. "/" .. name))
    assert(file.write(folder .. "/" .. name, text))
  end
  return folder
end

--- Gives what a command printed, and fails with that unless it succeeds.
function support.run(...)
  local pipe = io.popen(("timeout 120 %s 2>&1; echo $?"):format(utils.quote_arg { ... }))
  local output, status = pipe:read("*a"):match "^(.-)(%d+)\n$"
  pipe:close()
  assert(status == "0", ("%s ended with %s:\n%s"):format(..., status, output))
  return output
end

function support.wits(...) return support.run(support.build .. "/wits", ...) end

return support
