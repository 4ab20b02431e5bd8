-- The examples in the pages on statecharts, coroutines and trees do what the pages say.
local folder = require "spec.support.folder"
local wits = require "wits"

local function examples(page)
  local file <close> = assert(io.open("docs/" .. page .. ".md"))
  local blocks = {}
  for block in file:read("a"):gmatch("```lua\n(.-)```") do
    table.insert(blocks, block)
  end
  return blocks
end

for _, page in ipairs { "statecharts", "coroutines", "trees" } do
  it("the examples in " .. page .. ".md pass their own assertions", function()
    local blocks = examples(page)
    assert.is_true(#blocks > 1)
    for _, block in ipairs(blocks) do
      assert(load('local wits = require "wits" ' .. block, "=" .. page))()
    end
  end)
end

describe("the guide's guard patrols, chases, searches and rests", function()
  local blocks = examples("growing-a-brain")
  for number, form in ipairs { "as a flat machine", "as a statechart", "as a tree" } do
    it(form, function()
      local files = { ["guard.lua"] = blocks[1] .. blocks[2 + number], ["main.lua"] = blocks[2] }
      local world = wits.load(folder(files).path)
      local guard, player = world:find("guard"), world:find("player")
      local function order_after(seconds, player_x)
        player:set { x = player_x }
        world:run(seconds)
        return (guard:order())
      end
      assert.equal("follow", order_after(1, 50))
      assert.equal("seek", order_after(1, 5))
      assert.equal("wander", order_after(1, 50))
      assert.equal("seek", order_after(0.5, 5))
      assert.equal("wander", order_after(2.8, 50))
      assert.equal("follow", order_after(0.6, 50))
      world:press("space")
      assert.equal("stop", order_after(4.9, 5))
      assert.equal("follow", order_after(0.5, 50))
      if number == 1 then return end
      guard:fire("stun")
      assert.equal("stop", order_after(1.9, 50))
      assert.equal("follow", order_after(0.2, 50))
    end)
  end
end)
