-- Tells the functions of a scene's own files from the library's, for a listener to their lines.
local read_statements = require "wits.debug.statements"
local tokens = require "wits.scene.tokens"

---What all the closures of one function share.
---@class wits.ScriptFunction
---@field file string
---@field text string[] the lines of the whole file
---@field statements table<integer, wits.Statement> by line

---@class wits.ScriptFunctions
---@field ignored table<function, true> those found to be no script's
---@field private scene? wits.LoadedScene
---@field private files table<string, table> by chunk name
---@field private known table<function, wits.ScriptFunction>
local ScriptFunctions = {}
ScriptFunctions.__index = ScriptFunctions

---@param scene? wits.LoadedScene
---@return wits.ScriptFunctions
function ScriptFunctions.new(scene)
  local self = { scene = scene, files = {} }
  self.ignored, self.known = setmetatable({}, { __mode = "k" }), setmetatable({}, { __mode = "k" })
  return setmetatable(self, ScriptFunctions)
end

local function read_file(source)
  return { text = tokens.lines(source), statements = read_statements(source), functions = {} }
end

---@param fn function
---@return wits.ScriptFunction?
function ScriptFunctions:of(fn)
  if self.known[fn] then return self.known[fn] end
  local place = debug.getinfo(fn, "S")
  local source = self.scene and self.scene:source(place.source)
  if not source then
    self.ignored[fn] = true
    return nil
  end
  local file = self.files[place.source] or read_file(source)
  local span = place.linedefined .. "-" .. place.lastlinedefined
  file.functions[span] = file.functions[span]
    or { file = place.source:sub(2), text = file.text, statements = file.statements[span] or {} }
  self.files[place.source], self.known[fn] = file, file.functions[span]
  return self.known[fn]
end

return ScriptFunctions
