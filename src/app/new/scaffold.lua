-- Writes new files into a folder: all of them or none, and never over anything.
local lfs = require "lfs"
local paths = require "wits.paths"
local status = require "wits.app.cli.status"

---@class wits.NewFile
---@field name string its path inside the folder
---@field text string

---A link counts even if it leads nowhere, since writing to it would make a file elsewhere.
local function is_taken(path) return lfs.symlinkattributes(path, "mode") ~= nil end

---Iterates over the folders on the way to `path`, outermost first.
local function folders_above(path)
  local share = paths.on_windows and path:match "^//[^/]+/[^/]+/"
  local slashes = path:gmatch("[^/]()/", #(share or paths.root(path) or "") + 1)
  return function()
    local slash = slashes()
    return slash and path:sub(1, slash - 1)
  end
end

---@param path string
---@param made string[] gets what now exists
local function make_folders_above(path, made)
  for folder in folders_above(path) do
    if not is_taken(folder) then
      status.check_written(("'%s'"):format(folder), lfs.mkdir(folder))
      table.insert(made, folder)
    elseif lfs.attributes(folder, "mode") ~= "directory" then
      status.fail(status.USAGE, "'%s' is not a folder", folder)
    end
  end
end

---@param path string
---@param text string
---@param made string[] gets what now exists
local function make_file(path, text, made)
  local file, reason = io.open(path, "wb")
  if not file then return status.fail(status.FAULT, "cannot write %s", reason) end
  table.insert(made, path)
  status.check_written(("'%s'"):format(path), file:write(text))
  status.check_written(("'%s'"):format(path), file:close())
end

---Folders come first, because only then does a path such as `new/../old` lead anywhere.
---@param prefix string
---@param files wits.NewFile[]
---@param made string[] gets what now exists
local function make_all(prefix, files, made)
  local taken = {}
  for _, file in ipairs(files) do
    local path = prefix .. file.name
    make_folders_above(path, made)
    if is_taken(path) then table.insert(taken, path) end
  end
  if taken[1] then
    status.fail(status.USAGE, "this would overwrite '%s'", table.concat(taken, "', '"))
  end
  for _, file in ipairs(files) do
    make_file(prefix .. file.name, file.text, made)
  end
end

---@param folder string
---@param files wits.NewFile[]
return function(folder, files)
  local made = {}
  local _, failure = status.try(make_all, (folder:gsub("/*$", "/", 1)), files, made)
  if not failure then return end
  for position = #made, 1, -1 do
    os.remove(made[position])
  end
  status.fail(failure.code, "%s; nothing was written", failure.message)
end
