-- Specs in a worker, which is good for one run of them.
local lfs = require "lfs"
local paths = require "wits.paths"

local EXTENSIONS = " lua tmx tmj tsx tsj tx tj json map "

local specs = {}

---From now on, notes each script and map that is looked for. One that is also written is `false`.
---@return table<string, boolean>
local function note_files()
  local files = {}
  local function note(path, wanted)
    local extension = type(path) == "string" and path:lower():match "%.(%w+)$"
    if not (extension and EXTENSIONS:find(" " .. extension .. " ", 1, true)) then return end
    path = paths.join(paths.normal(lfs.currentdir() or "."), paths.normal(path))
    files[path] = files[path] ~= false and wanted
  end
  local function observe(owner, name)
    local original = owner[name]
    owner[name] = function(...)
      local path, mode = ...
      note(path, not tostring(mode):find "[wa+]")
      return original(...)
    end
  end
  observe(io, "open")
  observe(_G, "loadfile")
  observe(_G, "dofile")
  table.insert(
    package.searchers,
    2,
    function(name) note(package.searchpath(name, package.path), true) end
  )
  return files
end

---@param options wits.TestOptions
---@return table<string, true> files that a change to would call for another round
function specs.round(options)
  local files = note_files()
  require "wits.app.test.runner"(options)
  for path, wanted in pairs(files) do
    files[path] = wanted or nil
  end
  return files
end

specs.check_output = require("wits.app.cli.status").check_streams

---@param words string[]
---@return { tally: wits.Coverage, passed: boolean }
function specs.coverage(words)
  local busted = require "wits.app.test.busted"
  busted.parse(words)
  local tally = require("wits.app.test.coverage").start()
  return { tally = tally, passed = busted.run(words) }
end

return specs
