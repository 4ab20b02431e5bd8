-- Temporary folders of files, removed when the Lua state closes at the latest.
--   local scene = folder { ["main.lua"] = "return {}" }
--   local world = wits.load(scene.path)
--   scene:edit("main.lua", "{}", "{ params = { speed = 2 } }")
local lfs = require "lfs"
local paths = require "wits.paths"

local Folder = {}
Folder.__index = Folder

local function remove_all(path)
  if lfs.symlinkattributes(path, "mode") == "directory" then
    for name in lfs.dir(path) do
      if name ~= "." and name ~= ".." then remove_all(path .. "/" .. name) end
    end
  end
  os.remove(path)
end

function Folder:file(name) return self.path .. "/" .. name end

-- Gives the path.
function Folder:write(name, text)
  name = paths.normal(name)
  for slash in name:gmatch "()/" do
    lfs.mkdir(self:file(name:sub(1, slash - 1)))
  end
  local file <close> = assert(io.open(self:file(name), "wb"))
  assert(file:write(text))
  return self:file(name)
end

function Folder:read(name)
  local file <close> = assert(io.open(self:file(name), "rb"))
  return file:read "a"
end

-- Replaces the first `old` in a file, as plain text.
function Folder:edit(name, old, new)
  local text = self:read(name)
  local first, last = text:find(old, 1, true)
  assert(first, ("%s has no %q"):format(name, old))
  self:write(name, text:sub(1, first - 1) .. new .. text:sub(last + 1))
end

function Folder:delete(name) assert(os.remove(self:file(name))) end

function Folder:remove() remove_all(self.path) end
Folder.__close = Folder.remove

function Folder:__gc()
  self:remove()
  os.remove(self.placeholder)
end

-- A world knows only its folder's path, so nothing else would keep the folder from the collector.
local kept = debug.getregistry()

-- Windows soon gives a temporary name out again, so its file stays to keep other suites off it.
return function(files)
  local placeholder = os.tmpname()
  local self = setmetatable({ path = placeholder .. "_d", placeholder = placeholder }, Folder)
  assert(lfs.mkdir(self.path))
  kept[self] = true
  for name, text in pairs(files or {}) do
    self:write(name, text)
  end
  return self
end
