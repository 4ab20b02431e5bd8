-- Games in LÖVE itself.
-- luacheck: std +luajit
local file = require "pl.file"
local support = require "spec.love.support"

local EXAMPLE = "docs/examples/love"

-- LÖVE's own would show the error in a window, and wait.
local FAIL_AT_ONCE = "function love.errorhandler(problem) print(problem) os.exit(1) end\n"
local NO_WINDOW = [[function love.conf(config)
  config.identity, config.window = "spec", nil
  config.modules.audio, config.modules.graphics, config.modules.window = false, false, false
end]]

-- Plays the example at a fixed pace: into a guard's view, then a save, a load and on.
local PLAYER = [[
require "game"
local update, frame = love.update, 0
local KEYS = { [1] = "right", [70] = "f5", [80] = "f9" }
function love.update()
  frame = frame + 1
  if KEYS[frame] then love.keypressed(KEYS[frame]) end
  update(1 / 30)
  if frame == 75 then love.graphics.captureScreenshot("yard.png") end
  if frame == 110 then love.event.quit() end
end]]

local function game(files)
  files["conf.lua"] = FAIL_AT_ONCE .. (files["conf.lua"] or NO_WINDOW)
  local folder = support.folder(files)
  support.run("cp", "-r", support.build .. "/love/wits", EXAMPLE .. "/ai", folder)
  return folder
end

local function example()
  local main, conf = file.read(EXAMPLE .. "/main.lua"), file.read(EXAMPLE .. "/conf.lua")
  return game { ["main.lua"] = PLAYER, ["game.lua"] = main, ["conf.lua"] = conf }
end

local function zip(folder, ...)
  local archive = support.folder() .. "/游戏.love"
  support.run("env", "-C", folder, "zip", "-qr", archive, ".", ...)
  return archive
end

--- Gives what the game printed, and the folder of its saves.
local function play(path, ...)
  local home = support.folder()
  local words = { "env", "-C", home, "XDG_DATA_HOME=" .. home, "LUA_PATH=", ... }
  table.insert(words, "love")
  table.insert(words, path)
  return support.run(unpack(words)), home .. "/love"
end

describe("the example", function()
  for name, pack in pairs { folder = tostring, archive = zip } do
    it("plays in a window, saves and records, from its " .. name, function()
      local _, saves = play(pack(example()), "LIBGL_ALWAYS_SOFTWARE=1", "xvfb-run", "-a")
      assert.matches("^.PNG", file.read(saves .. "/wits-yard/yard.png"))
      local recording = saves .. "/wits-yard/game.wits"
      assert.matches('"ticks":200,', support.wits("replay", recording, "--headless", "--json"))
    end)
  end
end)

describe("a game", function()
  local HASH = 'local world = require("wits").load("ai") world:step(60) '
  local function expected()
    local run = support.wits("run", EXAMPLE .. "/ai", "--headless", "--ticks=60", "--json")
    return run:match '"hash":"(%x+)"'
  end

  it("finds the library beside its archive", function()
    local folder = game { ["main.lua"] = HASH .. "print(world:hash()) love.event.quit()" }
    local archive = zip(folder, "-x", "*.so")
    assert.error_matches(function() play(archive) end, "wits cannot load libwits%-runtime.so")
    support.run("cp", folder .. "/wits/libwits-runtime.so", archive:match "^.*/")
    assert.matches(expected(), (play(archive)))
  end)

  it("may keep wits in a folder of libraries", function()
    local main = HASH:gsub('"wits"', '"lib.wits"') .. "print(world:hash()) love.event.quit()"
    local folder = game { ["main.lua"] = main, ["lib/other.lua"] = "" }
    support.run("mv", folder .. "/wits", folder .. "/lib")
    assert.matches(expected(), (play(zip(folder))))
  end)

  it("may restart", function()
    local main = HASH
      .. [[print(world:hash())
      love.filesystem.append("runs", "x")
      love.event.quit(love.filesystem.read("runs") ~= "xxx" and "restart" or 0)]]
    assert.equal(3, select(2, play(zip(game { ["main.lua"] = main })):gsub(expected(), "")))
  end)

  it("may run worlds on threads, and stop an endless loop there", function()
    local folder = game {
      ["loop/main.lua"] = "while true do end",
      ["worker.lua"] = HASH .. [[
        local _, problem = pcall(require("wits").load, "loop", { limits = { seconds = 0.1 } })
        love.thread.getChannel("results"):push(world:hash() .. " " .. problem)]],
      ["main.lua"] = [[
        local threads = {}
        for i = 1, 3 do threads[i] = love.thread.newThread("worker.lua") threads[i]:start() end
        for _, thread in ipairs(threads) do
          thread:wait()
          print(thread:getError() or love.thread.getChannel("results"):pop())
        end
        love.event.quit()]],
    }
    local output = play(zip(folder))
    assert.equal(3, select(2, output:gsub(expected() .. " main.lua:1: script ran too", "")), output)
  end)
end)
