-- lua host.lua SCENE TICKS [record=FILE] [load=FILE] [save=FILE]
-- Runs a scene in stock Lua with the module, as a game would, and prints its hash.
local wits = require "wits"

local files = {}
for position = 3, #arg do
  local key, path = arg[position]:match "^(%a+)=(.*)$"
  files[key] = path
end

local saved = files.load and assert(io.open(files.load, "rb")):read "a"
local world = wits.load(arg[1], { record = files.record, saved = saved })
world:step(tonumber(arg[2]))
if files.save then assert(io.open(files.save, "wb")):write((assert(world:save()))):close() end
io.write(world:hash())
