local folder = require "spec.support.folder"
local wits = require "wits"

describe("math in a scene", function()
  local scenes
  setup(function()
    local scene = folder { ["main.lua"] = "return { report = function() return math end }" }
    scenes = wits.load(scene.path):report()
  end)

  it("agrees with Lua's own to the last digit or so", function()
    for name in ("sin cos tan asin acos atan exp log log10 sinh cosh tanh"):gmatch "%S+" do
      for x = 1e-9, 1, 0.0371 do
        local expected = (math[name] or scenes[name])(x)
        assert.near(expected, scenes[name](x), math.abs(expected) * 1e-15)
      end
    end
  end)

  it("gives the same bits on every platform", function()
    local sum = 0
    for x = 0.001, 1, 0.001 do
      for name in ("sin cos tan asin acos atan exp log tanh"):gmatch "%S+" do
        sum = sum * 31 + string.unpack("i8", string.pack("d", scenes[name](x)))
      end
    end
    assert.equal("3af6757a44a23f9d", ("%x"):format(sum))
  end)

  it("takes Lua's further arguments, and refuses as Lua does", function()
    assert.same({ 3, 3, 2 }, { scenes.log(8, 2), scenes.log(1000, 10), scenes.log(16, 4) })
    assert.same({ -math.pi / 2, math.pi }, { scenes.atan(-1, 0), scenes.atan(0, -1) })
    assert.same({ -1, -math.huge }, { scenes.tanh(-1000), scenes.sinh(-1000) })
    assert.error_matches(function() scenes.sin {} end, "bad argument #1 to 'sin'")
  end)
end)
