-- A script that keeps a handle to its coroutine after that has returned.
local folder = require "spec.support.folder"
local wits = require "wits"

local SCRIPT = [[
  local wits = require "wits"
  local machine = wits.machine("m")
  machine:state("keeping", { run = function(self) self.kept = coroutine.running() end })
  machine:state("waiting", {
    run = function(self)
      self:wait(1)
      self.woke = self.world:ticks()
    end,
  })
  return { setup = function(world) world:spawn { name = "keeper", brain = machine } end }, machine
]]

local function in_a_plain_world()
  local scene, machine = load(SCRIPT)()
  local world = wits.world()
  scene.setup(world)
  return world, machine
end

local function in_a_scene() return wits.load(folder({ ["main.lua"] = SCRIPT }).path), "m" end

for place, start in pairs { ["a plain world"] = in_a_plain_world, ["a scene"] = in_a_scene } do
  describe("a stale handle to a coroutine, in " .. place, function()
    for _, misuse in ipairs { "resume", "close" } do
      it("cannot " .. misuse .. " another agent's", function()
        local world, brain = start()
        local kept = world:find("keeper").kept
        local other = world:spawn { brain = brain, state = "waiting" }
        assert.equal("dead", coroutine.status(kept))
        coroutine[misuse](kept)
        world:run(2)
        assert.equal(60, other.woke)
      end)
    end
  end)
end

it("coroutine.running still answers as Lua's own does", function()
  local thread = coroutine.create(coroutine.running)
  assert.same({ true, thread, false }, { coroutine.resume(thread) })
end)

it("coroutine.running keeps no note of the host's own coroutines", function()
  local function ask()
    coroutine.yield()
    coroutine.running()
  end
  collectgarbage "stop"
  finally(function() collectgarbage "restart" end)
  local threads = {}
  for position = 1, 1000 do
    threads[position] = coroutine.create(ask)
    coroutine.resume(threads[position])
  end
  local before = collectgarbage "count"
  for _, thread in ipairs(threads) do
    coroutine.resume(thread)
  end
  local after = collectgarbage "count"
  assert.is_true(after - before < 1)
end)

it("actions that keep no handle make no garbage", function()
  local tree = wits.tree.action(function() end)
  local world = wits.world()
  world:spawn { brain = wits.machine("m"):state("a", { tree = tree }) }
  collectgarbage "stop"
  finally(function() collectgarbage "restart" end)
  world:step(10)
  local before = collectgarbage "count"
  world:step(100)
  local after = collectgarbage "count"
  assert.equal(before, after)
end)
