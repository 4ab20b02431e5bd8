-- The real window, under Xvfb. The scene prints what it sees, and the specs wait for that.
local Screen = require "spec.support.screen"
local dkjson = require "dkjson"
local new_folder = require "spec.support.folder"
local image = require "wits.gfx.image"
local process = require "spec.support.process"
local wits = require "wits"

local IMPATIENT = "--limit=seconds=0.1"
local WHEEL_UP = 4

local MAIN = [[
local walker = require "walker"
return {
  world = { bounds = { 0, 0, 20, 10 } },
  setup = function(world)
    world:spawn { name = "player", x = 2, y = 5, speed = 4 }
    world:spawn { name = "walker", brain = walker, x = 10, y = 2, data = { thoughts = 0 } }:wander()
    print "set up"
  end,
  update = function(world)
    local player = world:find("player")
    player:move(world:arrows())
    if player:position() > 3 and not world.data.moved then
      world.data.moved = true
      print "moved right"
    end
    if world:key_pressed("space") then print("space", world:key_down("space"), world:ticks()) end
    if world:key_pressed("r") then print "plain r" end
    local x, y, down = world:pointer()
    if down and not world.data.down then print(("click %.1f %.1f"):format(x, y)) end
    world.data.down = down or nil
  end,
  draw = function(world, g)
    local x, y = world:find("walker"):position()
    g:text(x, y - 1, "警卫 \xFF")
    g:hud(#world:within(x, y, nil, 5) .. math.random(9))
  end,
}
]]

local function walker(body)
  return ([[
local walker = require("wits").machine("walker", { think = 0.1 })
walker:state("walking", { act = function(self)
  self.thoughts = self.thoughts + 1
  %s
end })
return walker
]]):format(body)
end

local function saying(word) return walker(("print('%s', self.thoughts)"):format(word)) end

describe("the window", function()
  local screen, folder, program

  lazy_setup(function() screen = Screen.start() end)
  lazy_teardown(function() screen:stop() end)

  before_each(
    function() folder = new_folder { ["main.lua"] = MAIN, ["walker.lua"] = saying("first") } end
  )

  after_each(function()
    program:stop()
    folder:remove()
  end)

  local function xdotool(...) screen:run("xdotool", ...) end

  -- xdotool's own click sleeps for a tenth of a second.
  local function click(button) xdotool("mousedown", button, "mouseup", button) end

  local function click_at(x, y) xdotool("mousemove", x, y, "mousedown", 1, "mouseup", 1) end

  local function enter(line) xdotool("type", "--delay", 1, line .. "\r") end

  local function start(...)
    program = process.start_wits(
      { DISPLAY = screen.display, WITS_SCALE = "1", "run", ".", ... },
      folder.path
    )
  end

  local function open(...)
    start(...)
    program:await("out", "first")
    screen:focus(program)
  end

  local function thoughts_at(word) return tonumber(program:await("out", word .. "\t(%d+)\n")) end

  local function quit()
    xdotool("key", "ctrl+q")
    return program:finish()
  end

  --- Waits until the window has taken every event that was sent to it, and drawn the result.
  local function await_frame()
    xdotool("key", "F12")
    return program:await("err", "saved (%S+)\n")
  end

  it("gives the same hash as a headless run and the module", function()
    folder:write("walker.lua", walker(""))
    start("--ticks=15", "--seed=3", "--json", "--screenshot=last.png")
    local shown = program:finish()
    assert.same({ 0, "" }, { shown.status, shown.err })
    assert.equal(
      process.wits({ "run", folder.path, "--headless", "--ticks=15", "--seed=3", "--json" }).out,
      shown.out
    )
    local world = wits.load(folder.path, { seed = 3, globals = { print = function() end } })
    world:step(15)
    assert.equal(world:hash(), dkjson.decode(shown.out:match("{.*")).hash)
    assert.equal(1280, (assert(image.load(folder:file("last.png"))):size()))
  end)

  it("tells the scene that someone is there, as a headless run does not", function()
    folder:write("main.lua", "return { setup = function(world) print(world.interactive) end }")
    start("--ticks=1")
    assert.equal("true\n", program:finish().out)
    assert.equal("false\n", process.wits({ "run", folder.path, "--headless", "--ticks=1" }).out)
  end)

  it("gives keys and the pointer to the scene, through the camera", function()
    open()
    xdotool("keydown", "Right")
    program:await("out", "moved right")
    xdotool("keyup", "Right", "key", "--delay", "0", "space")
    program:await("out", "space\ttrue")
    click_at(640 + 124, 387)
    program:await("out", "click 12.0 5.0")
    xdotool("mousedown", 3, "mousemove", 640, 387 - 62, "mouseup", 3)
    click(WHEEL_UP)
    click(WHEEL_UP)
    click(1)
    program:await("out", "click 12.0 5.0")
    click_at(640 + 82, 387 - 62)
    program:await("out", "click 13.0 5.0")
    assert.equal(0, quit().status)
  end)

  it("keeps function keys and chords for itself", function()
    open()
    xdotool("key", "F1")
    assert.equal(1280, (assert(image.load(folder:file(await_frame()))):size()))
    xdotool("key", "F1", "F5", "key", "space", "F6")
    local tick = program:await("out", "space\t%a+\t(%d+)")
    await_frame()
    xdotool("key", "space", "F6")
    assert.equal(tick + 1, tonumber(program:await("out", "space\t%a+\t(%d+)")))
    xdotool("key", "ctrl+r", "F5")
    program:await("out", "set up\n")
    assert.equal(1, thoughts_at("first"))
    assert.not_matches("plain r", quit().out)
  end)

  it("lets an agent be picked up, dragged and asked about in the console", function()
    open()
    xdotool("mousemove", 144, 387, "keydown", "ctrl", "mousedown", 1, "mousemove", 300, 300)
    program:await("out", "moved right")
    xdotool("mouseup", 1, "keyup", "ctrl", "key", "ctrl+l")
    await_frame()
    enter("print(self.name .. '!', world:key_down('r'))")
    program:await("out", "player!\tfalse")
    xdotool("key", "Up", "ctrl+equal", "Return")
    program:await("out", "player!")
    assert.not_matches("click", quit().out)
  end)

  it("gives the headless hash for a run that is inspected throughout", function()
    local flags = { "--ticks=1500", "--json" }
    open(table.unpack(flags))
    xdotool("key", "F5", "ctrl+d", "ctrl+p", "ctrl+1", "ctrl+3", "ctrl+4", "ctrl+f")
    await_frame()
    enter("walker")
    xdotool("key", "ctrl+l")
    await_frame()
    enter("print(self)")
    program:await("out", "agent 2 'walker'")
    xdotool("key", "F6", "F8", "F8", "F8", "F8", "F8", "F8", "F5")
    local headless = process.wits { "run", folder.path, "--headless", table.unpack(flags) }
    assert.equal(headless.out:match("{.*"), program:finish().out:match("{.*"))
  end)

  it("takes up each save, and keeps the old code through a broken one", function()
    open()
    folder:write("walker.lua", saying("second"))
    assert.is_true(thoughts_at("second") > 1)
    program:await("err", "wits: reloaded")

    folder:write("walker.lua", walker("oops("))
    program:await("err", "wits: walker.lua:5: .*the old code still runs")
    program.seen.out = #program:read("out")
    local before = thoughts_at("second")

    folder:write("walker.new", saying("third"))
    assert(os.rename(folder:file("walker.new"), folder:file("walker.lua")))
    assert.is_true(thoughts_at("third") > before)
    assert.equal(0, quit().status)
  end)

  local function breaks_and_mends(body, message, ...)
    open(...)
    folder:write("walker.lua", walker(body))
    program:await("err", message)
    xdotool("key", "space")
    await_frame()
    assert.not_matches("space", program:read("out"))
    folder:write("walker.lua", saying("mended"))
    assert.is_true(thoughts_at("mended") > 1)
    assert.equal(0, quit().status)
  end

  it(
    "pauses on a fault, and carries on when the fix is saved",
    function()
      breaks_and_mends(
        "self:seek(taget)",
        "walker.lua:4: unknown global 'taget' .-agent 2.-4 |   self:seek"
      )
    end
  )

  it("survives an endless loop", function()
    local loop = "while true do end"
    breaks_and_mends(loop, "walker.lua:4: script ran too long", IMPATIENT)
  end)

  describe("in its arena", function()
    if os.getenv("WITS_MALLOC") == "1" then return pending "WITS_MALLOC leaves it no arena" end
    local STUCK = ";" .. require "spec.support.stuck"

    it(
      "recovers from a script that no hook can stop",
      function() breaks_and_mends(STUCK, "walker.lua:4: script ran too long", IMPATIENT) end
    )

    it("recovers from one that gets stuck as it loads", function()
      open(IMPATIENT)
      folder:write("walker.lua", STUCK)
      program:await("err", "walker.lua:1: script ran too long.*the old code still runs")
      folder:write("walker.lua", saying("mended"))
      assert.is_true(thoughts_at("mended") > 1)
    end)
  end)

  it("reports a fault in draw once, and exits 1 if it is never mended", function()
    open()
    folder:write("main.lua", (MAIN:gsub("y %- 1", "nil")))
    program:await("err", "main.lua:24: g:text")
    await_frame()
    local ran = quit()
    assert.same({ 1, 1 }, { ran.status, select(2, ran.err:gsub("must be", "")) })
  end)
end)
