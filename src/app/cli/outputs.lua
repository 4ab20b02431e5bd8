-- Keeps a command's output files apart from each other, and from all that a scene reads.
local Node = require "wits.map.node"
local Reading = require "wits.map.reading"
local files = require "wits.os.files"
local lfs = require "lfs"
local misuse = require "wits.misuse"
local refusal = require "wits.map.refusal"
local status = require "wits.app.cli.status"

local HEAD = 4096 -- bytes
-- stylua: ignore
local SOURCE_EXTENSIONS = {
  lua = true, map = true, tmx = true, tmj = true, tsx = true, tsj = true, tx = true, tj = true,
}
-- How Tiled's XML and JSON files, and Moving AI's maps, start.
local MAP_HEADS = {
  "^%s*<.*<map[%s>]",
  "^%s*<.*<tileset[%s>]",
  "^%s*<.*<template[%s>]",
  "^%s*<map[%s>]",
  "^%s*<tileset[%s>]",
  "^%s*<template[%s>]",
  '^%s*{.*"layers"%s*:%s*%[',
  '^%s*{.*"tilecount"%s*:',
  '^%s*{%s*"object"%s*:',
  "^%s*type%s+octile",
}

---The contents of files by their paths; false for one that was looked for in vain.
---@alias wits.Inputs table<string, string|false>

local outputs = {}

---Whether a file is a script or a map. A scene may ask for one at any tick, and by another name.
---@param path string of a plain file
local function is_source(path)
  for _, name in ipairs { path, files.behind_links(path) } do
    if SOURCE_EXTENSIONS[Reading.extension(name)] then return true end
  end
  local file <close> = io.open(path, "rb")
  if not file then return false end
  local head = (file:read(HEAD) or ""):gsub("^\u{FEFF}", ""):gsub("^#![^\n]*", "")
  for _, pattern in ipairs(MAP_HEADS) do
    if head:find(pattern) then return true end
  end
  local function next_piece()
    local piece = head or file:read(HEAD)
    head = nil
    return piece
  end
  return head:find "%S" and load(next_piece, "=output", "t") ~= nil
end

---@param node wits.map.Node
---@param found table<string, true>
local function find_images(node, found)
  if type(node.fields.image) == "string" then found[node:path "image"] = true end
  for _, child in pairs(node.fields) do
    if type(child) == "table" then find_images(Node.new(child, node.document), found) end
  end
end

---A scene's inputs and the images that they name, which only the workbench reads.
---@param inputs wits.Inputs
---@return string[] paths
local function with_images(inputs)
  local found = {}
  for path, content in pairs(inputs) do
    found[path] = true
    local text = content and content:find("image", 1, true) and content:gsub("^\u{FEFF}", "")
    local root = text
      and (
        refusal.catch(Reading.parse, path, text, "map")
        or refusal.catch(Reading.parse, path, text, "tileset")
      )
    if root then find_images(root, found) end
  end
  return misuse.keys(found)
end

---@param option string
---@param path string
---@param what string
local function refuse(option, path, what)
  status.fail(status.USAGE, "%s would overwrite '%s', which is %s", option, path, what)
end

---Whether a path is another way to write "-".
---@param path string?
---@return boolean
function outputs.is_stdout(path)
  return path == "-" or path == "/dev/stdout" or path == "/dev/fd/1" or path == "/proc/self/fd/1"
end

---Ends the command unless it may write these files. Pipes and devices are no concern.
---@param paths table<string, string?> by option, such as "--trace"
---@param inputs wits.Inputs what the scene has read
function outputs.check(paths, inputs)
  local writers = { [files.identity "/dev/stdout" or ""] = "standard output" }
  local read ---@type string[]?
  for _, option in ipairs(misuse.keys(paths)) do
    local path = paths[option] --[[@as string]]
    local identity = not outputs.is_stdout(path) and files.identity(path)
    if identity then
      if writers[identity] then refuse(option, path, "also the file of " .. writers[identity]) end
      if lfs.attributes(path) and is_source(path) then refuse(option, path, "a script or a map") end
      read = read or with_images(inputs)
      for _, input in ipairs(read) do
        if files.identity(input) == identity then refuse(option, path, "an input of this run") end
      end
      writers[identity] = option
      files.reserve(identity)
    end
  end
end

return outputs
