-- Notices saves by the content of files, as times and sizes miss two saves in one second.
local lfs = require "lfs"
local system = require "wits.os.system"

-- Seconds for which new content has to last. An editor may empty or remove a file as it saves.
local STEADY, STEADY_IF_EMPTY = 0.025, 0.3
local LARGE = 256 * 1024

---@class wits.Watcher
---@field private read fun(path: string): string?
---@field private files table<string, table> the content last `used` and last `seen`, by path
local Watcher = {}
Watcher.__index = Watcher

---@param read fun(path: string): string?
---@return wits.Watcher
function Watcher.new(read) return setmetatable({ read = read, files = {} }, Watcher) end

---Watches a file for any content but this.
---@param path string
---@param content string? nil for a file that was looked for in vain
function Watcher:note(path, content) self.files[path] = { used = content, seen = content } end

---@param name string a file as messages name it: the end of its path
---@return string? content as last read for the scene
function Watcher:content_of(name)
  local shortest
  for path, file in pairs(self.files) do
    local matches = file.used and (path == name or path:sub(-#name - 1) == "/" .. name)
    if matches and (not shortest or #path < #shortest) then shortest = path end
  end
  return shortest and self.files[shortest].used
end

---A large file that has long been left alone can be judged by its stamp.
local function stamp_of(path)
  local size = lfs.attributes(path, "size")
  if not size or size < LARGE then return nil end
  local identity, changed = system.identify(path)
  if not identity or os.time() - changed < 2 then return nil end
  return ("%s %d %d"):format(identity, size, changed)
end

---Looks at every file, and tells whether a change has now held steady. It tells only once.
---@param now number in seconds
---@return boolean
function Watcher:poll(now)
  for path, file in pairs(self.files) do
    local stamp = stamp_of(path)
    if not stamp or stamp ~= file.stamp then
      local content = self.read(path)
      if content ~= file.seen then file.changed_at = now end
      file.seen, file.stamp = content, stamp
    end
  end

  local changed = false
  for _, file in pairs(self.files) do
    if file.seen ~= file.used then
      local wait = (file.seen or "") == "" and STEADY_IF_EMPTY or STEADY
      if now - file.changed_at < wait then return false end
      changed = true
    end
  end
  for _, file in pairs(self.files) do
    file.used = file.seen
  end
  return changed
end

return Watcher
