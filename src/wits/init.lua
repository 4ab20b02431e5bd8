-- wits: state machines, senses and movement for game AI. The folder types/ describes it.

-- Under another version, the C module would fail to load with only the name of a missing symbol.
if _VERSION ~= "Lua 5.4" then
  error("wits needs Lua 5.4.4 or a later 5.4, and this is " .. _VERSION, 0)
end

local memories = require "wits.memories"
local worlds = require "wits.world"

return {
  version = require("wits.core").version,
  machine = require "wits.machine",
  sense = require "wits.machine.sense",
  tree = require "wits.machine.tree",
  back = require("wits.machine.edges").back,
  memories = memories.list,
  forget = memories.forget,
  claim = function(agent, what, capacity)
    return worlds.core_of(agent, "claim").claim(agent, what, capacity)
  end,
  pick = require "wits.pick",
  world = function(options) return worlds.new(options) end,
  load = function(path, options) return require("wits.hosting").load(path, options) end,
}
