-- The sample was recorded by wits 1.0.0, and every release has to play it. Never record it again.
local dkjson = require "dkjson"
local file = require "pl.file"
local process = require "spec.support.process"

local SAMPLE = "spec/timeline/version-1.wits"

describe("the sample recording of version 1", function()
  it("holds all that the format has", function()
    local text = file.read(SAMPLE)
    local function holds(pattern, words)
      for word in words:gmatch "%S+" do
        assert.is_truthy(text:find(pattern:format(word), 1, true), "it has no " .. word)
      end
    end
    holds('"release":"%s"', "1.0.0")
    holds(
      '"kind":"%s"',
      "header file start key pointer edit reload overrun hash progress rewind end"
    )
    holds('"edit":"%s"', "move fire set console")
    holds('"root":"%s"', "fields body params data")
    holds('"%s":', "seed limits interactive reason $bytes $number $pairs")
  end)

  it("plays whole, and only another release excuses other hashes", function()
    local ran = process.wits { "replay", SAMPLE, "--headless", "--json" }
    assert.equal(0, ran.status, ran.err)
    assert.not_matches("cut short", ran.err)
    assert.matches("ran too long.*tick 45", ran.err)
    local result = dkjson.decode(ran.out)
    assert.same({ 180, 1 }, { result.ticks, result.transitions })
    assert.same({
      start = 10.5,
      motto = "守夜",
      gate = 5,
      interactive = true,
      wall = true,
      state = "chase",
      beats = 107,
      spaces = 1,
      clicked = 0.1,
      moved = 2.25,
      heard = 3,
      speed = 2,
      far = true,
      typed = 173,
    }, result.report)
  end)
end)
