-- Broken edits, and the ways in which editors save.
local folder = require "spec.support.folder"
local support = require "spec.scene.support"
local wits = require "wits"
local worlds = require "wits.world"

local BRAIN = [[
local helper = require "helper"
m:state("a", { stay = function(self) self.version, self.n = helper.version(), math.random() end })
]]
local HELPER = "return { version = function() return 1 end }"

local function start()
  return support.with_brain(BRAIN, { ["helper.lua"] = HELPER }, { limits = { seconds = 0.2 } })
end

describe("a reload changes nothing after", function()
  local function insert(text)
    return function(scene) scene:edit("brain.lua", "return m", text .. "\nreturn m") end
  end
  for name, case in pairs {
    ["a syntax error"] = { insert "x = = 1", "^brain.lua:4: " },
    ["an error halfway"] = { insert "math.random() error 'stop'", "^brain.lua:4: stop$" },
    ["an endless loop"] = { insert "while true do end", "^brain.lua:4: script ran too long" },
    ["an invalid machine"] = {
      insert "m:state('b', { on = { go = 'nowhere' } })",
      "^brain.lua:4: .*nowhere",
    },
    ["the loss of a machine in use"] = {
      function(scene) scene:edit("brain.lua", '"m"', '"other"') end,
      "^brain.lua:1: machine 'm' is gone",
    },
    ["a deleted module"] = {
      function(scene) scene:delete "helper.lua" end,
      "^brain.lua:1: .*not found",
    },
    ["a deleted main script"] = {
      function(scene) scene:delete "main.lua" end,
      "^main.lua:1: cannot read",
    },
    ["an emptied module"] = {
      function(scene) scene:write("helper.lua", "") end,
      "^helper.lua:1: .*empty",
    },
    ["an emptied main script"] = {
      function(scene) scene:write("main.lua", "\n") end,
      "^main.lua:1: .*empty",
    },
  } do
    it(name .. ", even beside a good edit", function()
      local twin = start()
      local world, bob, scene = start()
      scene:edit("helper.lua", "1", "2")
      case[1](scene)
      local ok, reason = world:reload()
      assert.is_nil(ok)
      assert.matches(case[2], reason)
      world:step(3)
      twin:step(3)
      assert.equal(1, bob.version)
      assert.equal(twin:hash(), world:hash())
    end)
  end

  it("no edit at all", function()
    local world = start()
    world:step()
    local hash = world:hash()
    assert.same({ true, "reloaded with no script changed" }, { world:reload() })
    assert.equal(hash, world:hash())
  end)
end)

describe("a save is picked up", function()
  local function version_after(world, bob)
    assert(world:reload())
    world:step()
    return bob.version
  end

  it("when made by renaming", function()
    local world, bob, scene = start()
    scene:write("helper.tmp", (HELPER:gsub("1", "2")))
    assert(os.rename(scene:file "helper.tmp", scene:file "helper.lua"))
    assert.equal(2, version_after(world, bob))
  end)

  it("when made by truncating and writing", function()
    local world, bob, scene = start()
    scene:write("helper.lua", "")
    assert.is_nil((world:reload()))
    scene:write("helper.lua", (HELPER:gsub("1", "2")))
    assert.equal(2, version_after(world, bob))
  end)

  it("twice in a second, at the same size", function()
    local world, bob, scene = start()
    for version = 2, 3 do
      scene:edit("helper.lua", tostring(version - 1), tostring(version))
      assert.equal(version, version_after(world, bob))
    end
  end)

  it("with a BOM and CRLF, which restart nothing", function()
    local world, bob, scene =
      support.with_brain "m:state('a', { enter = function(self)\nself.text = [[a\nb]] end })"
    scene:write("brain.lua", "\u{feff}" .. scene:read("brain.lua"):gsub("\n", "\r\n"))
    assert.same({ true, "reloaded brain.lua" }, { world:reload() })
    assert.equal("a\nb", bob.text)
  end)

  it("under a path with spaces and Chinese", function()
    local name = ("守卫"):rep(20)
    local scene = folder {
      ["我的 场景/main.lua"] = ("return { params = require %q }"):format(name),
      ["我的 场景/" .. name .. ".lua"] = "return { n = 1 }",
    }
    local world = wits.load(scene:file "我的 场景")
    scene:edit("我的 场景/" .. name .. ".lua", "1", "2")
    assert(world:reload())
    assert.equal(2, world.params.n)
    for _, broken in ipairs { "\nreturn {", "\nerror 'x'" } do
      scene:write("我的 场景/" .. name .. ".lua", broken)
      assert.matches("^" .. name .. ".lua:2: ", select(2, world:reload()))
    end
  end)

  it("in a file that only a failed reload has looked for", function()
    local world, _, scene = start()
    scene:edit("brain.lua", '"helper"', '"coming"')
    assert.is_nil((world:reload()))
    local contents = {}
    for _, file in ipairs(worlds.internals(world).scene:files()) do
      contents[file.path] = file.content or false
    end
    assert.is_false(contents[scene:file "coming.lua"])
    assert.equal(scene:read "brain.lua", contents[scene:file "brain.lua"])
    assert.equal(HELPER, contents[scene:file "helper.lua"])
  end)
end)
