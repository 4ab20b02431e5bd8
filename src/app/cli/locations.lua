-- Scripts are named from their scene's folder. An editor or a CI log wants them named from here.
local files = require "wits.os.files"
local lfs = require "lfs"

local locations = {}

---@param settings wits.SceneSettings
---@return string[] folders where the scene's scripts are
function locations.folders(settings)
  local scene = settings.scene
  local folder = scene:lower():find "%.lua$" and (scene:match "^(.*)/" or ".") or scene
  return { folder, table.unpack(settings.path) }
end

---One spelling for a file, however it was reached.
local function tidy(path)
  local here = files.absolute "." .. "/"
  path = files.absolute(path)
  return path:sub(1, #here) == here and path:sub(#here + 1) or path
end

---@param scene string its path, such as "."
---@return string name of its folder, or of its script if that is not main.lua
function locations.name_of(scene)
  return files.absolute(scene):gsub("/main%.lua$", ""):match "[^/]+$" or "/"
end

---@param where string "file:line"
---@param folders string[]
---@return string where with the file's path from the working directory
function locations.resolve(where, folders)
  local file, line = where:match "^(.*)(:%d+)$"
  if not file then return where end
  for _, folder in ipairs(folders) do
    local path = folder .. "/" .. file
    if lfs.attributes(path, "mode") then return tidy(path) .. line end
  end
  return lfs.attributes(file, "mode") and tidy(file) .. line or where
end

local function split(where)
  local file, line = where:match "^(.*):(%d+)$"
  return file or where, tonumber(line) or 0
end

---@param where string as resolved
---@return boolean
function locations.exists(where) return lfs.attributes((split(where)), "mode") ~= nil end

---Sorts by file and line, and keeps the order of items from one line.
---@param items { where: string }[]
function locations.sort(items)
  local order = {}
  for position, item in ipairs(items) do
    order[item] = position
  end
  table.sort(items, function(a, b)
    local file, line = split(a.where)
    local other_file, other_line = split(b.where)
    if file ~= other_file then return file < other_file end
    if line ~= other_line then return line < other_line end
    return order[a] < order[b]
  end)
end

return locations
