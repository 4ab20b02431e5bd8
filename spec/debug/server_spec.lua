local Server = require "wits.debug.server"
local new_folder = require "spec.support.folder"
local process = require "spec.support.process"
local requests = require "wits.debug.requests"
local wits = require "wits"

local SETUP = [[
  local guard = require("wits").machine("guard")
  guard:state("watch", { on = { alarm = "chase" } })
  guard:state("chase", {})
  world:spawn { name = "ann", brain = guard, x = 1, y = 2, data = { hp = 3 } }:seek(9, 2)
]]

local function plain_world()
  local world = wits.world()
  assert(load("local world = ...; " .. SETUP))(world)
  return world
end

local function loaded_world()
  local main =
    "return { draw = function(_, g) g:circle(0, 0, 1) end, setup = function(world) %s end }"
  local folder <close> = new_folder { ["main.lua"] = main:format(SETUP) }
  return wits.load(folder.path)
end

local ARGUMENTS = {
  activity = { 1 },
  agent_history = { 1 },
  agent_info = { 1, {} },
  blame = { "draw", "it is wrong" },
  condition = { "self.hp == 3" },
  costs = { true },
  doings = { 1, 0 },
  field_number = { { root = "fields", agent = 1, keys = { "hp" } } },
  has_callback = { "draw" },
  labels = { { box = { 0, 0, 50, 50 }, selected = 1 } },
  last_think = { 1 },
  log_refusal = { { edit = "console", code = "1" }, "too slow" },
  machines = { {} },
  noises = { 1 },
  overlays = { { selected = 1, senses = "all", around = { 0, 0, 50 } } },
  params = { {} },
  pick = { 1, 2, 1 },
  picture = { { blend = 0.5, routes = true, draw = true } },
  places = { 10 },
  search = { "ann" },
  source = { "main.lua" },
  transcript = { 0 },
  watch = { true, { { state = "chase" } } },
  world_info = { {} },
}

for maker, new_world in pairs { ["wits.world"] = plain_world, ["wits.load"] = loaded_world } do
  describe("the debug server of a world from " .. maker, function()
    it("leaves the hash alone in every reading request, then and later", function()
      local world, untouched = new_world(), new_world()
      local server = Server.new(world)
      server:advance(5, {}, true)
      untouched:step(5)
      for name, request in pairs(requests) do
        if not request.changes then server[name](server, table.unpack(ARGUMENTS[name] or {})) end
        assert.equal(untouched:hash(), world:hash(), name)
      end
      world:step(5)
      untouched:step(5)
      assert.equal(untouched:hash(), world:hash())
    end)

    it("edits, steps, stops at a breakpoint and explains", function()
      local server = Server.new(new_world())
      server:watch(true, { { state = "chase" } })
      local status = server:advance(2, { { edit = "fire", agent = 1, event = "alarm" } })
      assert.same({ 2, {} }, { status.ticks, status.faults })
      assert.equal("chase", server:hit().record.to)
      assert.is_true(server:edit { edit = "console", agent = 1, code = "self.hp + math.abs(-4)" })
      assert.equal("7", server:transcript(0)[2].text)
      assert.equal("ann #1", server:agent_info(1, {}).title)
      assert.equal(3, server:explain(1).tick)
    end)

    it("shares nothing with the server of another world", function()
      local first, second = Server.new(new_world()), Server.new(new_world())
      first:advance(30)
      first:advance(1, { { edit = "console", code = "secret = 1" } }, true)
      assert.equal(0, second:transcript(0).count)
      assert.same({}, second:condition("secret == 1").holders)
      local function markers(blend) return second:picture({ blend = blend }).markers end
      second:advance(30)
      assert.equal(markers(1), markers(0))
    end)
  end)
end

it("refuses to reload a world that has no scene", function()
  local summary, problem = Server.new(plain_world()):reload()
  assert.same({ nil, "reload needs a world from wits.load" }, { summary, problem.message })
end)

it("answers under stock Lua, with no module of the executable", function()
  local code = ([[
    local world = require("wits").world()
    %s
    local server = require("wits.debug.server").new(world)
    local ticks = server:advance(3, {}, true).ticks
    print(ticks, server:agent_info(1, {}).title, #server:picture({ blend = 1 }).markers > 0)
    for name in pairs(package.loaded) do
      assert(not name:find "^wits%%.host" and not name:find "^wits%%.app", name)
    end
  ]]):format(SETUP)
  local path = "build/lua/?.lua;build/lua/?/init.lua"
  local result = process.run { "lua5.4", "-e", code, LUA_PATH = path, LUA_CPATH = "build/lua/?.so" }
  assert.same({ "3\tann #1\ttrue\n", "" }, { result.out, result.err })
end)
