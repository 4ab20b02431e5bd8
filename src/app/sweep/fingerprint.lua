-- What made a row: the release, a checksum of the options, scripts and maps, and the names of any
-- files that only some runs read. With those names a later sweep can work the checksum out again,
-- without doing the run.
local codec = require "wits.codec"
local csv = require "wits.app.sweep.csv"
local installation = require "wits.app.installation"
local misuse = require "wits.misuse"
local locations = require "wits.app.cli.locations"
local join = require("wits.paths").join

---@class wits.Fingerprint
---@field private sources wits.scene.Sources
---@field private folders string[] the scene's, then those of --path
---@field private common table<string, true> the files that loading the scene reads
---@field private checksum integer of those and the options
---@field private checksums table<string, integer> of the other files, by path
local Fingerprint = {}
Fingerprint.__index = Fingerprint

---@param checksum integer
---@param text string? none for a file that is missing
---@return integer
local function add(checksum, text)
  return codec.crc32(text or "", codec.crc32((text and #text or "none") .. ":", checksum))
end

---All that affects a run and is not in its row. Threads do not.
---@param plan wits.Plan
---@return string
local function options_of(plan)
  local options = { "seconds " .. csv.cell(plan.seconds), "paths " .. #plan.settings.path }
  for _, axis in ipairs(plan.params) do
    table.insert(options, ("set %q"):format(axis.name))
  end
  for key, value in pairs(plan.settings.limits or {}) do
    table.insert(options, ("limit %s %s"):format(key, csv.cell(value)))
  end
  table.sort(options)
  return table.concat(options, "\n")
end

---@param plan wits.Plan
---@param loaded wits.scene.Sources through which the scene has been loaded once
---@return wits.Fingerprint
function Fingerprint.new(plan, loaded)
  local checksum, common = add(0, options_of(plan)), {}
  for _, file in ipairs(loaded.list) do
    checksum, common[file.path] = add(checksum, file.content), true
  end
  local self = { sources = loaded, checksum = checksum, common = common, checksums = {} }
  self.folders = locations.folders(plan.settings)
  return setmetatable(self, Fingerprint)
end

---Like "1/boss.lua" for a file of the first folder, so that the scene can move to another machine.
---@private
---@param path string
---@return string name
function Fingerprint:name_of(path)
  local name = "0/" .. path
  for position = #self.folders, 1, -1 do
    local folder = self.folders[position]:gsub("/*$", "/", 1)
    for _, prefix in ipairs { folder, (folder:gsub("^%./", "")) } do
      local inside = path:sub(1, #prefix) == prefix and path:sub(#prefix + 1)
      if inside then
        name = position .. "/" .. (prefix == "" and inside or inside:gsub("^/+", ""))
      end
    end
  end
  return (name:gsub("[^%w_./-]", function(byte) return ("%%%02X"):format(byte:byte()) end))
end

---@private
---@param name string
---@return string path
function Fingerprint:path_of(name)
  local position, rest = name:match "^(%d*)/?(.*)"
  local path = rest:gsub("%%(%x%x)", function(code) return string.char(tonumber(code, 16)) end)
  return join(self.folders[tonumber(position)] or ".", path)
end

---@private
---@param paths table<string, string> of the files read after loading, by name
---@return string cell
function Fingerprint:cell_of(paths)
  local checksum, names = self.checksum, misuse.keys(paths)
  for _, name in ipairs(names) do
    local path = paths[name]
    self.checksums[path] = self.checksums[path] or add(0, (self.sources:read(path)))
    checksum = add(checksum, name .. " " .. self.checksums[path])
  end
  table.insert(names, 1, ("wits-%s-%08x"):format(installation.version, checksum))
  return table.concat(names, " ")
end

---@param read string[] the paths that a run read
---@return string cell
function Fingerprint:of(read)
  local paths = {}
  for _, path in ipairs(read) do
    if not self.common[path] then paths[self:name_of(path)] = path end
  end
  return self:cell_of(paths)
end

---@param cell string? of a row that was read back
---@return string? problem why this sweep would not have made that row
function Fingerprint:mismatch(cell)
  if not cell then return "it has no column 'fingerprint' (wits 1.0.0 wrote none)" end
  local release, names = cell:match "^wits%-(%S+)%-%x+(.*)$"
  if release and release ~= installation.version then
    return ("this row was made by wits %s, and this is %s"):format(release, installation.version)
  end
  local paths = {}
  for name in (names or ""):gmatch "%S+" do
    paths[name] = self:path_of(name)
  end
  if cell == self:cell_of(paths) then return nil end
  return "this row was made with other scripts, maps or options"
end

return Fingerprint
