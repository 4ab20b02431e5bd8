-- wits: state machines, senses and movement for game AI. The folder types/ describes it.
local worlds = require "wits.world"

return {
  version = require("wits.core").version,
  machine = require "wits.machine",
  sense = require "wits.sense",
  tree = require "wits.tree",
  back = require("wits.edges").back,
  world = function(options) return worlds.new(options) end,
  load = function(path, options) return require("wits.scene").load(path, options) end,
}
