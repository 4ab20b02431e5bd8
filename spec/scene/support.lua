-- Small scenes for the specs in this folder.
local folder = require "spec.support.folder"
local wits = require "wits"

local support = {}

local MAIN = [[
local brain = require "brain"
return { setup = function(world) world:spawn { name = "bob", brain = brain } end }
]]

-- Loads a scene with one agent, whose machine `m` is defined by `body` from line 1 of brain.lua.
function support.with_brain(body, files, options)
  local scene = folder { ["main.lua"] = MAIN }
  for name, text in pairs(files or {}) do
    scene:write(name, text)
  end
  local head = [[local wits = require "wits"; local m = wits.machine "m"; ]]
  scene:write("brain.lua", head .. body .. "\nreturn m\n")
  local world = wits.load(scene.path, options)
  return world, world:find "bob", scene
end

-- Runs `body` inside a callback, and gives what it returns.
function support.in_callback(body, options)
  local main = "local function body(world) %s end\n"
    .. "return { setup = function(world) world.data.results = table.pack(body(world)) end }"
  local scene = folder { ["main.lua"] = main:format(body) }
  local results = wits.load(scene.path, options).data.results
  return table.unpack(results, 1, results.n)
end

return support
