-- The files that one load of a scene has read or looked for.

---@class wits.scene.Files the only way a scene touches the disk
---@field read fun(path: string): string?, string? a file's bytes, or nil and a reason

---@class wits.scene.File
---@field path string
---@field content string? nil if it could not be read
---@field reason string? why not

---@class wits.scene.Sources
---@field files wits.scene.Files
---@field list wits.scene.File[] in order of first use
---@field by_path table<string, wits.scene.File>
local Sources = {}
Sources.__index = Sources

local sources = {}

---@type wits.scene.Files
sources.disk = { read = require("wits.map.reading").from_disk }

---@param files wits.scene.Files
---@return wits.scene.Sources
function sources.new(files)
  local self = { files = files, list = {}, by_path = {} }
  return setmetatable(self, Sources)
end

---Reads each file once, so that a load sees one version of it even while it is being saved.
---@param path string
---@return string? content
---@return string? reason
function Sources:read(path)
  local file = self.by_path[path]
  if not file then
    local content, reason = self.files.read(path)
    file = { path = path, content = content, reason = reason }
    self.by_path[path] = file
    self.list[#self.list + 1] = file
  end
  return file.content, file.reason
end

---@return fun(path: string): string?, string?
function Sources:reader()
  return function(path) return self:read(path) end
end

---Whether every file of `earlier` still reads the same.
---@param earlier wits.scene.Sources
---@return boolean
function Sources:agree_with(earlier)
  for _, file in ipairs(earlier.list) do
    if self:read(file.path) ~= file.content then return false end
  end
  return true
end

return sources
