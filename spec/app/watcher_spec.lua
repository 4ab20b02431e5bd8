local Watcher = require "wits.os.watcher"

describe("the watcher", function()
  local disk, watcher

  before_each(function()
    disk = { a = "one", b = "two" }
    watcher = Watcher.new(function(path) return disk[path] end)
    watcher:note("a", "one")
    watcher:note("b", "two")
    watcher:note("missing", nil)
  end)

  local function polls(...)
    local answers = {}
    for i, time in ipairs { ... } do
      answers[i] = watcher:poll(time)
    end
    return answers
  end

  it("tells of each change once, when it has held steady", function()
    assert.same({ false, false }, polls(0, 1))
    disk.a = "uno"
    assert.same({ false, false, true, false }, polls(2, 2.016, 2.032, 2.048))
    disk.a = "one"
    assert.same({ false, true }, polls(2.1, 2.132))
  end)

  it("waits out a file that is emptied and then written", function()
    disk.a = ""
    assert.same({ false, false }, polls(0, 0.1))
    disk.a = "half"
    assert.same({ false }, polls(0.2))
    disk.a = "half and half"
    assert.same({ false, true }, polls(0.23, 0.26))
  end)

  it("says nothing of a save that changes nothing", function()
    disk.a = nil
    assert.same({ false }, polls(0))
    disk.a = "one"
    assert.same({ false, false }, polls(0.1, 1))
  end)

  it("tells of a file that stays deleted, and of one that appears", function()
    disk.b = nil
    assert.same({ false, false, true }, polls(0, 0.1, 0.5))
    disk.missing = "here"
    assert.same({ false, true }, polls(1, 1.05))
  end)
end)
