local statistics = require "wits.app.sweep.statistics"

describe("a sweep's statistics", function()
  it("give Student's interval for a mean", function()
    for count, t in pairs { [2] = 12.706, [6] = 2.571, [11] = 2.228, [101] = 1.984 } do
      local numbers = {}
      for i = 1, count do
        numbers[i] = 1e9 + i
      end
      local mean, margin = statistics.mean(numbers)
      assert.near(1e9 + (count + 1) / 2, mean, 1e-6)
      assert.near(t, margin / math.sqrt((count + 1) / 12), 1e-3)
    end
  end)

  it("give Wilson's interval for a share", function()
    local low, high = statistics.share(81, 263)
    assert.near(0.2553, low, 1e-4)
    assert.near(0.3662, high, 1e-4)
    assert.near(0.1611, select(2, statistics.share(0, 20)), 1e-4)
  end)

  it("put every number in a bin", function()
    assert.same(
      { 2, 0, 1 },
      statistics.histogram({ 1, 1, 3 }, { least = 1, most = 3, whole = true }, 12)
    )
    assert.same({ 1, 2 }, statistics.histogram({ 0, 0.6, 1 }, { least = 0, most = 1 }, 2))
    assert.same({ 2 }, statistics.histogram({ 0.5, 0.5 }, { least = 0.5, most = 0.5 }, 12))
  end)
end)
