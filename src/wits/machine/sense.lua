-- wits.sense: conditions that the core checks without calling Lua.
local core = require "wits.core"
local nodes = require "wits.machine.nodes"

return nodes.constructors_of(core.sense_kinds, { __name = "wits.sense" })
