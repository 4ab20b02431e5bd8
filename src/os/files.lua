-- Writing files so that none is lost, or left half written.
local lfs = require "lfs"
local paths = require "wits.paths"
local system = require "wits.os.system"

local MOST_LINKS = 40

local files = {}

---The identities of files that the command will write later.
---@type table<string, true>
local reserved = {}

---@param path string
---@return string path from the root
function files.absolute(path)
  local here = paths.normal(lfs.currentdir() or "/"):gsub("/$", "")
  return paths.tidy(paths.join(here, path))
end

---The same for every path to one plain file, whether or not it exists yet.
---@param path string
---@return string? identity none for a pipe, a device or a folder
function files.identity(path)
  local mode = lfs.attributes(path, "mode")
  if mode then return mode == "file" and system.identify(path) or nil end
  local folder, name = files.behind_links(path):match "^(.-)([^/]*)$"
  local parent = system.identify(folder .. ".")
  return parent and parent .. " " .. (paths.on_windows and name:lower() or name)
end

---Keeps `files.unused` from choosing a file.
---@param identity string
function files.reserve(identity) reserved[identity] = true end

---The first of "wits-1.png", "wits-2.png", ... that is not taken.
---@param before string what comes before the number
---@param after string
---@return string path
function files.unused(before, after)
  local number = 1
  while true do
    local path = before .. number .. after
    if not (lfs.symlinkattributes(path) or reserved[files.identity(path)]) then return path end
    number = number + 1
  end
end

---On Windows, lfs gives a target even for what is not a link.
---@param path string
---@return string?
local function link_target(path)
  local link = lfs.symlinkattributes(path)
  return link and link.mode == "link" and link.target and paths.normal(link.target) or nil
end

---@param path string
---@return string path of what a link leads to, which need not exist
function files.behind_links(path)
  for _ = 1, MOST_LINKS do
    local target = link_target(path)
    if not target then break end
    path = paths.root(target) and target or (path:match("^.*/") or "") .. target
  end
  return path
end

---A new file that takes an old one's place in one step. Unless it does, closing it removes it.
---@class wits.Draft
---@field file file*
---@field path? string none for a pipe or a device, which is written as it is
---@field private target string
---@field private published? boolean
local Draft = {}
Draft.__index = Draft

---From here on `file` is the caller's, to write on or to close.
---@return true?, string? reason
function Draft:publish()
  local _, reason = self.file:flush()
  if self.path and not reason then reason = select(2, os.rename(self.path, self.target)) end
  self.published = not reason
  return self.published or nil, reason
end

function Draft:__close()
  if self.published then return end
  self.file:close()
  if self.path then os.remove(self.path) end
end

---A link stays a link, and the new file gets the old one's owner and permissions.
---@param path string
---@param model? string a file to take those from instead
---@return wits.Draft?
---@return string? reason
function files.draft(path, model)
  local existing, target = lfs.attributes(path), files.behind_links(path)
  if existing and not existing.permissions:find("w") then return nil, "it is read-only" end
  local is_stream = existing and existing.mode ~= "file"
  if not is_stream and link_target(target) then return nil, "its links go round in a circle" end
  local draft = not is_stream and files.unused(target .. ".", ".part") or nil
  local file, reason = io.open(draft or path, "wb")
  if not file then return nil, tostring(reason):match(".*: (.*)") end
  if draft then system.copy_access(model or target, file) end
  return (setmetatable({ file = file, path = draft, target = target }, Draft))
end

---@param path string
---@param content string
---@param model? string as for `files.draft`
---@return true?, string? reason
function files.write(path, content, model)
  local draft <close>, reason = files.draft(path, model)
  if not draft then return nil, reason end
  reason = select(2, draft.file:write(content)) or select(2, draft:publish())
  if reason then return nil, reason end
  draft.file:close()
  return true
end

return files
