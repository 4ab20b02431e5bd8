local dkjson = require "dkjson"
local process = require "spec.support.process"

local function result_of(scene, setting, portable, threads)
  local words = { "run", scene, "--headless", "--json", "--ticks", 20, "--set", setting }
  table.move({ "--threads", threads, "--limit=seconds=60" }, 1, 3, #words + 1, words)
  words.WITS_PORTABLE = portable
  local run = process.wits(words)
  assert.equal(0, run.status, run.err)
  return dkjson.decode(run.out)
end

describe("a run is the same on every vector path and with any number of threads", function()
  local CROWDS = {
    { "with every order, sense and kind of avoidance", "medley", "agents=2100" },
    { "with enough guards on routes to share out", "guards", "guards=33000" },
  }
  for _, crowd in ipairs(CROWDS) do
    local title, name, setting = table.unpack(crowd)
    it(title, function()
      local scene = ("spec/bench/%s_scene.lua"):format(name)
      local plain = result_of(scene, setting, 1, 1)
      assert.is_true(plain.transitions > 1000)
      assert.same(plain, result_of(scene, setting, 0, 2))
      assert.same(plain, result_of(scene, setting, 1, 5))
    end)
  end
end)
