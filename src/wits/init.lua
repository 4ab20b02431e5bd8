-- wits: state machines, senses and movement for game AI.
local worlds = require "wits.world"

---@class wits
local wits = {
  ---@type string
  version = require("wits.core").version,
  machine = require("wits.machine").new,
  sense = require "wits.sense",
  tree = require "wits.tree",
  ---As an edge's `to`: resumes the states that an interrupt suspended.
  back = require("wits.edges").back,
}

---Makes an empty world.
---@param options wits.WorldOptions?
---@return wits.World
function wits.world(options) return worlds.new(options) end

---Loads a scene: a folder with a main.lua, or one Lua file.
---@param path string
---@param options wits.LoadOptions?
---@return wits.World
function wits.load(path, options) return require("wits.scene").load(path, options) end

return wits
