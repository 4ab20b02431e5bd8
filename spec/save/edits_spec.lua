-- Edited scripts load a save by the rules of a reload.
local folder = require "spec.support.folder"
local wits = require "wits"

local MAIN = [[
local wits = require "wits"
local gear = require "gear"
local speed, count = 1, 0

local function dig(self) self.dug = (self.dug or 0) + speed end
local miner = wits.machine "miner"
miner:state("work", { enter = function(self) self.entries = (self.entries or 0) + 1 end })
miner:state("idle", { parent = "work" })
miner:state("digging", { parent = "work", stay = dig })

return {
  params = { depth = 1, width = 2, height = 3 },
  setup = function(world)
    local ann = world:spawn { name = "ann", brain = miner, state = "digging" }
    ann.tool, ann.kind, ann.use = gear.Tool.new(), gear.kinds[2], gear.swing
    count, gear.price, gear.stock, world.params.height = 5, 10, 20, 30
    table.insert(gear.kinds, { name = "rope" })
  end,
  report = function() return { count = count } end,
}
]]

local GEAR = [[
local Tool = {}
Tool.__index = Tool
function Tool.new() return setmetatable({ wear = 3 }, Tool) end
function Tool:sound() return "clink" end

return {
  Tool = Tool,
  swing = function() return "swish" end,
  kinds = { { name = "axe" }, { name = "pick", weight = 2 } },
  price = 1,
  stock = 2,
}
]]

---Each edit is a file, a text in it, and what takes its place.
local function load_after(...)
  local scene = folder { ["main.lua"] = MAIN, ["gear.lua"] = GEAR }
  local original = wits.load(scene.path, { params = { width = 9 } })
  original:step(2)
  local save = assert(original:save())
  for _, edit in ipairs { ... } do
    scene:edit(table.unpack(edit))
  end
  local world = wits.load(scene.path, { saved = save })
  return world:find "ann", world
end

describe("a save, under edited scripts,", function()
  it("keeps the agents of a renamed state, with no enter", function()
    local ann = load_after(
      { "main.lua", '"digging", {', '"mining", {' },
      { "main.lua", "or 0) + 1", "or 0) + 100" }
    )
    assert.same({ "mining", 1 }, { ann:state(), ann.entries })
  end)

  it("sends those of a removed state to its parent's initial state", function()
    local ann = load_after { "main.lua", 'miner:state("digging"', "-- " }
    assert.same({ "idle", 1 }, { ann:state(), ann.entries })
  end)

  it("has the new code and constants", function()
    local ann, world = load_after(
      { "gear.lua", "clink", "clank" },
      { "gear.lua", "swish", "whoosh" },
      { "main.lua", "= 1, 0", "= 10, 0" }
    )
    world:step()
    assert.same(
      { "clank", 3, "whoosh", 12 },
      { ann.tool:sound(), ann.tool.wear, ann.use(), ann.dug }
    )
    assert.equal(5, world:report().count)
  end)

  it("keeps a variable that has moved to another file", function()
    local scene = folder { ["main.lua"] = MAIN, ["gear.lua"] = GEAR, ["sequel.lua"] = MAIN }
    local saved = wits.load(scene.path):save()
    assert.equal(5, wits.load(scene:file "sequel.lua", { saved = saved }):report().count)
  end)

  it("merges what play wrote with what the edit did", function()
    local ann, world = load_after(
      { "gear.lua", "price = 1", "price = 4" },
      { "gear.lua", "kinds = {", 'kinds = { { name = "awl" },' }
    )
    local gear = world:require "gear"
    assert.same({ 4, 20 }, { gear.price, gear.stock })
    assert.equal(gear.kinds[3], ann.kind)
    assert.same({ "awl", "rope" }, { gear.kinds[1].name, gear.kinds[4].name })
  end)

  it("keeps plain data that the edit removed", function()
    local ann, world = load_after { "gear.lua", ', { name = "pick", weight = 2 }', "" }
    assert.same({ name = "pick", weight = 2 }, ann.kind)
    assert.same({ { name = "axe" }, { name = "rope" } }, world:require("gear").kinds)
  end)

  it("takes edited defaults of params, unless they were overridden", function()
    local _, world =
      load_after { "main.lua", "depth = 1, width = 2", "depth = 4, width = 5, age = 6" }
    assert.same({ depth = 4, width = 9, height = 30, age = 6 }, world.params)
  end)

  it("finds the map's objects by id, and keeps one that is gone", function()
    local function map_with(...)
      local objects = {}
      for position, id in ipairs { ... } do
        objects[position] = ('<object id="%d" name="n%d" x="%d" y="0"/>'):format(id, id, position)
      end
      local format = '<map orientation="orthogonal" width="4" height="4" tilewidth="1" '
        .. 'tileheight="1"><objectgroup name="o">%s</objectgroup></map>'
      return format:format(table.concat(objects))
    end
    local scene = folder {
      ["main.lua"] = [[return { world = { map = "a.tmx" }, setup = function(world)
        world.data.first, world.data.second = table.unpack(world.map.objects)
        world.data.second.properties.open = true
      end }]],
      ["a.tmx"] = map_with(1, 2),
    }
    local save = assert(wits.load(scene.path):save())
    scene:write("a.tmx", map_with(7, 8, 2))
    local world = wits.load(scene.path, { saved = save })
    assert.equal(world.map.objects[3], world.data.second)
    assert.is_true(world.data.second.properties.open)
    assert.same({ "n1", "n7" }, { world.data.first.name, world.map.objects[1].name })
  end)

  it("is refused if it holds code that is gone", function()
    assert.has_error(
      function() load_after { "gear.lua", "swing =", "wave =" } end,
      "cannot load agent 1 (ann)'s field use: it is gear.swing, which the scripts no longer have"
    )
    assert.has_error(
      function() load_after { "main.lua", '"miner"', '"digger"' } end,
      "machine 'miner' is gone, but the save has agents that use it"
    )
  end)
end)
