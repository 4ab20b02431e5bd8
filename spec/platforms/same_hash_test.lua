local dkjson = require "dkjson"
local folder = require "spec.support.folder"
local process = require "spec.support.process"
local support = require "spec.platforms.support"

local TICKS = 3600
local SCENES = {
  "scripts/crowd",
  "scripts/patrol",
  "scripts/stealth",
  "scripts/village",
  "spec/platforms/numbers",
}

local hosts = support.hosts

local function on_linux(words)
  local printed = support.output_of(process.start_wits(words))
  return dkjson.decode(printed)
end

local function on_windows(words) return dkjson.decode(support.wits(words)) end

for _, scene in ipairs(SCENES) do
  describe(scene, function()
    local function run(threads)
      return { "run", scene, "--headless", "--json", "--ticks", TICKS, "--threads", threads }
    end

    it("runs alike on every platform", function()
      local expected = on_linux(run(1))
      assert.same(expected, on_windows(run(3)))
      assert.equal(expected.hash, hosts.Windows(scene, TICKS))
      assert.equal(expected.hash, hosts.ARM64(scene, TICKS))
    end)

    it("goes on from a save of another platform", function()
      local files <close> = folder()
      local save, at_home = files:file "存档 1.save", files:file "home.save"
      hosts.Linux(scene, 100, "save=" .. save)
      hosts.Linux(scene, 100, "load=" .. save, "save=" .. at_home)
      hosts.Linux(scene, 100, "load=" .. at_home, "save=" .. at_home)
      hosts.ARM64(scene, 100, "load=" .. save, "save=" .. save)
      support.wits { "run", scene, "--headless", "--ticks", 100, "--load", save, "--save", save }
      local expected = hosts.Linux(scene, 100, "load=" .. at_home)
      assert.equal(expected, hosts.Linux(scene, 100, "load=" .. save))
    end)
  end)
end

describe("a recording", function()
  local SCENE = "scripts/stealth"
  local function replay(path) return { "replay", path, "--headless", "--json" } end

  it("from Windows verifies on Linux, though its paths have a drive", function()
    local files <close> = folder()
    local path = files:file "run.wits"
    local scene = support.windows_path(support.unpacked .. "/share/wits/" .. SCENE)
    local ran =
      on_windows { "run", scene, "--headless", "--json", "--ticks", 600, "--record", path }
    assert.same(ran, on_linux(replay(path)))
  end)

  it("from Linux verifies on Windows", function()
    local files <close> = folder()
    local path = files:file "run.wits"
    local ran = on_linux { "run", SCENE, "--headless", "--json", "--ticks", 600, "--record", path }
    assert.same(ran, on_windows(replay(path)))
  end)

  it("from a game on any platform verifies on the others", function()
    local files <close> = folder()
    local path = files:file "game.wits"
    for platform, host in pairs(hosts) do
      local hash =
        host(platform == "Windows" and SCENE:gsub("/", "\\") or SCENE, 600, "record=" .. path)
      assert.equal(hash, on_linux(replay(path)).hash, platform)
      assert.equal(hash, on_windows(replay(path)).hash, platform)
    end
  end)
end)
