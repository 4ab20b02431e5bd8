local folder = require "spec.support.folder"
local wits = require "wits"

it("leaves alone the variables of a host whose file has the same name as a script", function()
  local host = [[local rolls, draws = 0, 0
    local function draw() draws = draws + 1 return math.floor(draws) end
    return { roll = function() rolls = rolls + 1 return rolls end, game = { deck = { draw } } }]]
  local globals = assert(load(host, "@main.lua", "t", debug.getregistry()[2]))()
  local scene = folder {
    ["main.lua"] = "local draw = game.deck[1] return { update = function() roll() draw() end }",
  }
  local world = wits.load(scene.path, { globals = globals })
  world:step(3)
  local save = assert(world:save())
  world:step(3)
  wits.load(scene.path, { globals = globals, saved = save })
  assert.same({ 7, 7 }, { globals.roll(), globals.game.deck[1]() })
end)
