-- Saved games in files, for `wits run` and the window.
local files = require "wits.os.files"

local disk = require("wits.scene.sources").disk

local saves = {}

---Replaces the file in one step. After a failure it is as it was.
---@param connection wits.Connection
---@param path string
---@return true?
---@return string? reason
function saves.write(connection, path)
  local save, problem = connection:request "save"
  if not save then return nil, problem.message end
  local _, reason = files.write(path, save)
  if reason then return nil, ("cannot write %s: %s"):format(path, reason) end
  return true
end

---@param path string
---@return string? save
---@return string? reason with the file's name, if it is not a whole save
function saves.read(path)
  local save, reason = disk.read(path)
  if not save then return nil, ("cannot read the save: %s"):format(reason) end
  local is_whole, why = pcall(require("wits.save.load").open, save)
  if not is_whole then return nil, ("%s: %s"):format(path, why) end
  return save
end

return saves
