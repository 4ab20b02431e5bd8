-- The zip as a Windows user has it, for what the specs cannot do from inside Wine.
local STUCK = require "spec.support.stuck"
local dkjson = require "dkjson"
local image = require "wits.gfx.image"
local new_folder = require "spec.support.folder"
local process = require "spec.support.process"
local support = require "spec.platforms.support"

local wits, windows_path = support.wits, support.windows_path

local function scene_that(body)
  return new_folder { ["main.lua"] = ("return { update = function(world) %s end }"):format(body) }
end

describe("wits.exe", function()
  it("runs every command on a project whose path has a drive, a space and Chinese", function()
    local folder <close> = new_folder()
    local here = folder:file "新 项目"
    local project = windows_path(here) .. "\\"
    assert.matches('cd "Z:/.*新 项目"', wits { "new", project })
    assert.matches(" 0 failures / 0 errors", wits({ "test" }, here))
    wits { "check", project, "--seconds", 1 }
    assert.matches("^digraph", wits { "graph", project, "--specs", project .. "spec" })
    wits { "sweep", project, "--seeds", "1..3", "--seconds", 1, "--csv", project .. "结果.csv" }
    assert.equal(4, select(2, folder:read("新 项目/结果.csv"):gsub("[^\r]\n", "")))
    wits { "explore", project, "--ticks", 600, "--out", project .. "发现" }
    wits { "run", project, "--headless", "--ticks", 1, "--screenshot", project .. "图.png" }
    assert.is_truthy(image.load(here .. "/图.png"))
  end)

  for what, body in pairs { ["a loop"] = "while true do end", ["one call of C"] = STUCK } do
    it("stops a script that is stuck in " .. what, function()
      local scene <close> = scene_that(body)
      local words = { "run", scene.path, "--headless", "--ticks", 1, "--limit", "seconds=0.1" }
      local ran = support.start_wits(words):finish()
      assert.equal(1, ran.status, ran.err)
      assert.matches("main.lua:1: .*ran too long", ran.err)
    end)

    it("leaves " .. what .. " at Ctrl-C", function()
      local scene <close> = scene_that("if world:ticks() == 9 then " .. body .. " end print 'on'")
      local words = { "run", scene.path, "--headless", "--ticks", 99, "--limit", "seconds=inf" }
      local program <close> = support.start_wits(words)
      program:await("out", "on")
      program:signal "INT"
      assert.equal(130, program:finish().status)
    end)
  end

  it("is followed as it records, and ends its recording whole at Ctrl-C", function()
    local scene <close> = scene_that "if world:ticks() == 100 then print 'well on' end"
    local path = scene:file "live.wits"
    local words = { "run", scene.path, "--headless", "--seconds", 1e9, "--json", "--record", path }
    local program <close> = support.start_wits(words)
    local follower <close> =
      support.start_wits { "replay", path, "--follow", "--headless", "--json" }
    program:await("out", "well on")
    follower:await("out", "well on")
    program:signal "INT"
    local ran = program:finish()
    assert.equal(130, ran.status, ran.err)
    assert.equal(ran.out:match "{.*", support.output_of(follower):match "{.*")
  end)

  it("opens a window that takes keys, reloads on save and rewinds", function()
    local scene <close> = scene_that [[
      world.data.word = "first"
      if world:ticks() % 10 == 0 then print(world.data.word) end
      if world:key_pressed "space" then print "space" end]]
    local function xdotool(...)
      return process.run { DISPLAY = os.getenv "DISPLAY", "xdotool", ... }.status == 0
    end
    local program <close> =
      support.start_wits({ "run", ".", "--json", "--record", "run.wits" }, scene.path)
    program:await("out", "first")
    -- With no window manager, Wine takes the keyboard only at a click.
    program:wait_until(function()
      xdotool("mousemove", 640, 400, "click", 1, "key", "space")
      return program:read("out"):find "space"
    end, "a key")
    scene:edit("main.lua", "first", "second")
    program:await("out", "second")
    xdotool("key", "ctrl+Home", "F12")
    assert.is_truthy(image.load(scene:file(program:await("err", "saved (%S+)\n"))))
    xdotool("key", "ctrl+q")
    assert.equal(0, dkjson.decode(support.output_of(program):match "{.*").ticks)
    assert.matches(
      "second",
      support.output_of(process.start_wits { "replay", scene:file "run.wits", "--headless" })
    )
  end)
end)

describe("the zip's libraries", function()
  local SCENE, TICKS = "scripts/stealth", 300

  it("serve a game in C", function()
    local folder <close> = new_folder()
    local game, unpacked = folder:file "game.exe", support.unpacked
    -- stylua: ignore
    support.output_of(process.start {
      "x86_64-w64-mingw32-gcc", "-Wall", "-Werror", "spec/c/embed/hash.c", "-o", game,
      "-I" .. unpacked .. "/include", "-L" .. unpacked .. "/lib", "-lwits-lua", "-llua54",
    })
    local words = { game, SCENE, TICKS, WINEPATH = windows_path(unpacked .. "/bin") }
    local hash = support.output_of(support.wine(words)):match "%x+"
    assert.equal(support.hosts.Linux(SCENE, TICKS), hash)
  end)

  it("serve a game in LuaJIT", function()
    local luajit = require("pl.path").abspath(support.cross .. "/windows/testing/luajit.exe")
    local game =
      "local world = require('wits').load '../share/wits/%s' world:step(%d) io.write(world:hash())"
    local program =
      support.wine({ luajit, "-e", game:format(SCENE, TICKS) }, support.unpacked .. "/love")
    assert.equal(support.hosts.Linux(SCENE, TICKS), support.output_of(program))
  end)
end)
