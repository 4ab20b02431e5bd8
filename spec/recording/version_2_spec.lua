-- The sample was recorded by wits 1.1.0 inside a host, and every release has to play it. Never
-- record it again. It has no hashes, so its report is what shows that each operation was played.
local dkjson = require "dkjson"
local process = require "spec.support.process"

it("plays the sample recording of version 2", function()
  local ran = process.wits { "replay", "spec/recording/version-2.wits", "--headless", "--json" }
  assert.same({ 0, "" }, { ran.status, ran.err })
  assert.same({
    version = 2,
    motto = "守夜",
    x = 1.5,
    y = -2,
    heading = 0.5,
    state = "alert",
    clue = "glass",
    coins = 5,
    worth = 8,
    pointer = "userdata",
    rolled = 15,
    filled = "host",
    refusal = "locked",
    later = 7.5,
    agents = 2,
  }, dkjson.decode(ran.out).report)
end)
