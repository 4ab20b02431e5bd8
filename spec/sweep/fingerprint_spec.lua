local csv = require "wits.app.sweep.csv"
local lfs = require "lfs"
local new_folder = require "spec.support.folder"
local process = require "spec.support.process"

-- Only runs with `rare` read the module, and only they report its key.
local MAIN = [[
return {
  params = { rare = false, endless = false, unused = 0 },
  update = function(world)
    if world.params.rare then world.data.prize = require "prize" end
    if not world.params.endless then world:finish() end
  end,
  report = function(world) return { version = 1, prize = world.data.prize } end,
}
]]

local folder

before_each(
  function() folder = new_folder { ["game/main.lua"] = MAIN, ["game/prize.lua"] = "return 5" } end
)

after_each(function() folder:remove() end)

local function start(scene, ...)
  local words = { "sweep", scene, "--jobs=1", "--seeds=1", "--set=rare=false,true", ... }
  return process.start_wits(words, folder.path)
end

local function resume(...) return start("game", "--csv=out.csv", "--resume", ...):finish() end

local function assert_refused(cause, ...)
  local before = folder:read "out.csv"
  local ran = resume(...)
  assert.equal(2, ran.status)
  assert.matches(cause, ran.err)
  assert.equal(before, folder:read "out.csv")
end

describe("wits sweep --resume #posix", function()
  before_each(function() assert.equal(0, resume().status) end)

  it("refuses after a change to a module that only some runs read", function()
    folder:write("game/prize.lua", "return 6")
    assert_refused "out.csv:3: cannot resume: .*other scripts"
  end)

  it("refuses other options, though they give the same results", function()
    assert_refused("other scripts, maps or options", "--seconds=5")
    assert_refused("other scripts, maps or options", "--limit=agents=99")
    os.remove(folder:file "out.csv")
    resume "--set=unused=1"
    assert_refused "other scripts, maps or options"
  end)

  it("refuses the rows of another release", function()
    folder:write("out.csv", (folder:read("out.csv"):gsub("wits%-[%d.]+", "wits-9.0.0")))
    assert_refused "made by wits 9.0.0"
    folder:write("out.csv", "seed,rare,hash,fault,reproduce\n1,false,0123456789abcdef,,\n")
    assert_refused "wits 1.0.0"
  end)

  it("takes streamed rows of the same scene in another place, late keys included #posix", function()
    local whole = folder:read "out.csv"
    lfs.link("game", folder:file "moved", true)
    local streamed = start("./moved/", "--csv=-", "--threads=2"):finish().out
    for cells in csv.records(streamed) do
      assert.equal(8, #cells)
    end
    folder:write("out.csv", streamed)
    assert.equal(0, resume().status)
    assert.equal(whole, folder:read "out.csv")
    assert.equal(0, resume("--seeds=1..2").status)
  end)
end)

it("a sweep streams its rows before it ends", function()
  local words =
    { "sweep", "game", "--seeds=1", "--set=endless=false,true", "--seconds=1e9", "--csv=-" }
  local running <close> = process.start_wits(words, folder.path)
  running:await("out", "^seed,endless,version,[^\n]*\n1,false,1,[^\n]*\n$")
  assert.equal(130, running:stop("INT").status)
end)

it("a sweep keeps to the scripts that it began with", function()
  local WorkerPool, Plan = require "wits.app.sweep.worker_pool", require "wits.app.sweep.plan"
  local settings = { scene = folder:file "game", path = {}, set = {} }
  local pool <close> = WorkerPool.new(2, 1)
  local defaults = pool:call("sweep.params", settings)
  local plan = Plan.new(settings, 1, Plan.seed_axis "1..2", { { "rare", "false,true" } }, defaults)
  local function versions(indexes)
    local found = {}
    for _, row in pool:perform(plan, indexes) do
      found[#found + 1] = row and row.version
    end
    return found
  end
  folder:edit("game/main.lua", "version = 1", "version = 2")
  assert.same({ "1", "1" }, versions { 1, 2 })
  folder:write("game/prize.lua", "return 6")
  assert.matches("cannot mix old and new", select(2, pcall(versions, { 3 })).message)
end)
