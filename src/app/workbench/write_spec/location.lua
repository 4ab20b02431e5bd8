-- A path as a spec has to write it, so as to find it whichever folder the specs are run from.
local lfs = require "lfs"
local literal = require("wits.literal").of
local paths = require "wits.paths"

local function steps_of(path)
  local steps = {}
  for step in path:gmatch("[^/]+") do
    if step ~= "." then table.insert(steps, step) end
  end
  return steps
end

---Without links, since ".." leads out of the folder that a link points to.
---@param folder string which need not exist
---@param working string the current folder
---@return string
local function real_path(folder, working)
  if not lfs.chdir(folder) then return paths.join(working, folder) end
  local real = paths.normal(lfs.currentdir() or folder)
  lfs.chdir(working)
  return real
end

---@param path string as the command was given it
---@param folder string the spec's, which it has in its variable `here`
---@return string expression relative to the spec, unless the path is outside the current folder and
---absolute
return function(path, folder)
  local working = paths.normal(lfs.currentdir() or "/")
  path = paths.join(working, path)
  if (path .. "/"):sub(1, #working + 1) ~= working .. "/" then return literal(path) end
  local from, to, shared = steps_of(real_path(folder, working)), steps_of(path), 0
  while from[shared + 1] and from[shared + 1] == to[shared + 1] do
    shared = shared + 1
  end
  local relative = ("../"):rep(#from - shared) .. table.concat(to, "/", shared + 1)
  return "here .. " .. literal(relative == "" and "." or relative:match("^(.-)/?$"))
end
