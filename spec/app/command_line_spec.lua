local dkjson = require "dkjson"
local file = require "pl.file"
local new_folder = require "spec.support.folder"
local image = require "wits.platform.image"
local process = require "spec.support.process"
local wits = require "wits"

local BLINKER = [[
local wits = require "wits"
local lamp = wits.machine("lamp")
lamp:state("on", { when = { { wits.sense.after(0.1, 0.3), to = "off" } } })
lamp:state("off", { on = { flick = "on" }, reason = function() return "flick" end })
return {
  params = { count = 3, label = "plain", loud = false, gate = { 0, 0 } },
  setup = function(world)
    for i = 1, world.params.count do
      world:spawn { brain = lamp, name = "lamp " .. i, x = i }:wander()
    end
  end,
  report = function(world)
    local params = world.params
    return { count = params.count, label = params.label, loud = params.loud, gate = params.gate[2] }
  end,
}
]]

local folder

before_each(function() folder = new_folder() end)
after_each(function() folder:remove() end)

local function write(name, text)
  folder:write(name, text)
  return folder:file(name)
end

local function command(source, ...)
  local path = write("main.lua", source)
  return { "run", path, "--headless", ... }
end

local function run(source, ...) return process.wits(command(source, ...)) end

local function result_of(source, ...)
  local ran = run(source, "--json", ...)
  assert.same({ 0, "" }, { ran.status, ran.err })
  return dkjson.decode(ran.out:match("([^\n]*)\n$"))
end

describe("wits", function()
  it("gives its version and help", function()
    assert.matches("^wits %d+%.%d+%.%d+\n$", process.wits({ "--version" }).out)
    for _, words in ipairs { { "--help" }, { "run", "--help" }, { "test", "--help" } } do
      local ran = process.wits(words)
      assert.same({ 0, "Usage: wits" }, { ran.status, ran.out:sub(1, 11) })
    end
  end)

  local function assert_refused(ran, cause)
    assert.matches(cause, ran.err, 1, true)
    assert.same({ 2, "" }, { ran.status, ran.out })
  end

  for cause, words in pairs {
    ["name a command"] = {},
    ["Did you mean 'run'?"] = { "rum" },
    ["missing argument 'scene'"] = { "run" },
    ["there is no scene 'nowhere'"] = { "run", "nowhere", "--headless" },
    ["it has no main.lua"] = { "run", "docs", "--headless" },
    ["give a folder or a .lua file"] = { "run", "Makefile", "--headless" },
    ["--fliter"] = { "test", "--fliter=x" },
  } do
    it("exits 2 for " .. cause, function() assert_refused(process.wits(words), cause) end)
  end

  for cause, words in pairs {
    ["Did you mean '--ticks'?"] = { "--tiks", "3" },
    ["--ticks takes a whole number, 0 or more, not '1.5'"] = { "--ticks", "1.5" },
    ["--ticks takes a whole number, 0 or more, not '-1'"] = { "--ticks", "-1" },
    ["--seconds takes a number"] = { "--seconds", "1e999" },
    ["can not be used together"] = { "--ticks", "1", "--seconds", "1" },
    ["--seed takes a whole number"] = { "--seed", "nan" },
    ["--threads takes a whole number from 1 to 64"] = { "--threads", "0" },
    ["--set takes key=value"] = { "--set", "count" },
    ["did you mean 'count'?"] = { "--set", "cuont=1" },
    ["--set count takes a number, not 'many'"] = { "--set", "count=many" },
    ["--set count takes a number, not '1e999'"] = { "--set", "count=1e999" },
    ["--set loud takes true or false"] = { "--set", "loud=maybe" },
    ["--set gate takes a table in JSON"] = { "--set", "gate=[1," },
    ["did you mean 'agents'?"] = { "--limit", "agnts=1" },
    ["--limit agents takes a number"] = { "--limit", "agents=few" },
    ["--path: there is no folder"] = { "--path", "nowhere" },
    ["--trace: there is no folder"] = { "--trace", "nowhere/trace" },
    ["--screenshot takes the name of a file"] = { "--screenshot", "." },
  } do
    it(
      "exits 2 for " .. cause,
      function() assert_refused(run(BLINKER, table.unpack(words)), cause) end
    )
  end

  it("writes no output over a script or a map", function()
    local map = write("level.TMX", "<map/>")
    assert_refused(run(BLINKER, "--ticks=1", "--trace", folder:file "main.lua"), "would overwrite")
    assert_refused(run(BLINKER, "--ticks=1", "--screenshot", map), "would overwrite")
    assert.same({ BLINKER, "<map/>" }, { file.read(folder:file "main.lua"), (file.read(map)) })
  end)

  it("takes a negative number as an option's value", function()
    local apart = run(BLINKER, "--ticks=9", "--json", "--seed", "-3")
    assert.same(run(BLINKER, "--ticks=9", "--json", "--seed=-3"), apart)
    assert.equal(0, apart.status)
  end)

  it(
    "suggests --headless when there is no display",
    function() assert_refused(process.wits { "run", write("main.lua", BLINKER) }, "--headless") end
  )
end)

describe("wits run --headless", function()
  it("gives the module's hash", function()
    local result =
      result_of(BLINKER, "--seconds", "2", "--seed", "7", "--set", "count=5", "--threads", "2")
    local transitions = 0
    local world = wits.load(folder.path, {
      seed = 7,
      params = { count = 5 },
      on_transition = function() transitions = transitions + 1 end,
    })
    world:run(2)
    assert.same(
      { ticks = 120, hash = world:hash(), transitions = transitions, report = world:report() },
      result
    )
  end)

  it("types each param by its default", function()
    local result = result_of(
      BLINKER,
      "--ticks=0",
      "--set=count=2",
      "--set=label=007",
      "--set=loud=true",
      "--set=gate=[4,2.5]"
    )
    assert.same({ count = 2, label = "007", loud = true, gate = 2.5 }, result.report)
    assert.equal("integer", math.type(result.report.count))
  end)

  it("prints valid JSON whatever the report holds", function()
    assert.matches('"report":{}}\n$', run("return {}", "--ticks=1", "--json").out)
    local odd = [[return { report = function() return { b = 0 / 0, a = '"\xFF警', 7 } end }]]
    assert.matches(
      '{"1":7,"a":"\\"\u{FFFD}警","b":null}}',
      run(odd, "--ticks=1", "--json").out,
      1,
      true
    )
  end)

  it("reports numbers exactly, and refuses what JSON cannot hold", function()
    local function reporting(body) return ("return { report = function() %s end }"):format(body) end
    assert.same(
      { third = { 1 / 3 } },
      result_of(reporting("return { third = { 1 / 3 } }"), "--ticks=0").report
    )
    for _, body in ipairs { "return { print }", "local t = {}; t.t = t; return t" } do
      assert.matches("^wits: main.lua:1: report", run(reporting(body), "--ticks=0", "--json").err)
    end
  end)

  it("ends at world:finish(), and counts paused ticks towards its length", function()
    local finishing =
      "return { update = function(world) if world:time() > 9 then world:finish() end end }"
    local world = wits.load(write("main.lua", finishing))
    world:run_until(function() return world:time() > 9 end, 10)
    assert.equal(world:ticks(), result_of(finishing).ticks)
    assert.equal(
      0,
      result_of("return { setup = function(world) world:pause(true) end }", "--ticks=9").ticks
    )
  end)

  it("finds modules in --path folders, and obeys --limit", function()
    write("我的 libraries/answer.lua", "return 42")
    local source = "return { report = function() return { answer = require 'answer' } end }"
    assert.equal(
      42,
      result_of(source, "--ticks=0", "--path", folder:file("我的 libraries")).report.answer
    )
    local ran = run(BLINKER, "--ticks=1", "--limit", "agents=2")
    assert.equal(1, ran.status)
    assert.matches("main.lua:9: .*limit", ran.err)
  end)

  it("traces from the first entry on", function()
    local path = folder:file("trace.jsonl")
    local result, counts = result_of(BLINKER, "--ticks=60", "--trace", path), {}
    for line in io.lines(path) do
      local kind = dkjson.decode(line).kind
      counts[kind] = (counts[kind] or 0) + 1
    end
    assert.same({ start = 3, transition = result.transitions }, counts)
    assert.equal(file.read(path), run(BLINKER, "--ticks=60", "--trace", "-").out)
  end)

  it("prints a line for each transition", function()
    local out = run(BLINKER, "--ticks=60", "--transitions").out
    assert.matches("\ntick %d+ +lamp 2 #2: off %-> on %(flick%)\n", out)
    assert.equal(result_of(BLINKER, "--ticks=60").transitions, select(2, out:gsub("\n", "")))
  end)

  it("keeps an earlier trace when the scene does not load", function()
    local path = write("trace.jsonl", "earlier")
    assert.equal(1, run("return {", "--trace", path).status)
    assert.equal("earlier", file.read(path))
  end)

  it("fails when it cannot write", function()
    for _, option in ipairs { "--trace", "--screenshot" } do
      local ran = run(BLINKER, "--ticks=60", option, "/dev/full")
      assert.same({ 1, "wits: cannot write" }, { ran.status, ran.err:sub(1, 18) })
    end
  end)

  it("ends cleanly on Ctrl-C", function()
    for status, length in pairs { [0] = {}, [130] = { "--seconds=1e9" } } do
      local running =
        process.start_wits(command("print 'loaded'; return {}", "--json", table.unpack(length)))
      running:await("out", "loaded")
      local ran = running:stop("INT")
      assert.same({ status, "" }, { ran.status, ran.err })
      assert.matches('"hash":', ran.out)
    end
  end)

  it("ends quietly when its reader goes", function()
    local pipeline = 'set -o pipefail; "$WITS" run "$0" --headless "$@" | head -n 1'
    write("chatty.lua", "return { update = function() print 'tick' end }")
    for _, words in ipairs {
      { write("main.lua", BLINKER), "--trace=-" },
      { folder:file("chatty.lua") },
    } do
      local ran = process.run { "bash", "-c", pipeline, table.unpack(words) }
      assert.same({ 0, "" }, { ran.status, ran.err })
    end
  end)
end)

describe("a headless run exits 1, naming the line, for", function()
  local function scene(body) return ("return {\n%s\n}"):format(body) end
  for cause, source in pairs {
    ["unexpected symbol"] = scene("update = ,"),
    ["in setup"] = scene("setup = function() error 'in setup' end"),
    ["in update"] = scene("update = function() error 'in update' end"),
    ["in report"] = scene("report = function() error 'in report' end"),
    ["too long: over"] = scene("update = function() while true do end end"),
    ["too long, inside"] = scene(
      "update = function() ('a'):rep(4e6):find(('a'):rep(2e6) .. 'b', 1, true) end"
    ),
    ["memory"] = scene("update = function() local t = {} for i = 1, 1e9 do t[i] = { i } end end"),
  } do
    it(cause, function()
      local limit = cause:find("too long") and "seconds=0.25" or "memory=1e7"
      local ran = run(source, "--ticks=3", "--json", "--limit", limit)
      assert.same({ 1, "" }, { ran.status, ran.out })
      assert.matches("^wits: main.lua:2: [^\n]*" .. cause, ran.err)
      assert.matches("\n +2 | %a+ = ", ran.err)
    end)
  end

  it("a fault, with the module's message", function()
    local ran = run(BLINKER:gsub('return "flick"', "return taget"), "--ticks=60")
    local _, message = pcall(function() wits.load(folder.path):step(60) end)
    assert.equal(1, ran.status)
    assert.equal("wits: " .. message:match("[^\n]*"), ran.err:match("[^\n]*"))
    assert.matches("stack traceback:\n\tmain.lua:4:", ran.err)
  end)
end)

describe("a screenshot with no display", function()
  --- Gives the colour at each point of a world of 20 by 10 metres.
  local function photograph(source)
    local path = folder:file("shot.png")
    local ran = run(source, "--ticks=1", "--screenshot", path)
    assert.same({ 0, "" }, { ran.status, ran.err })
    local shot = assert(image.load(path))
    assert.same({ 1280, 800, 1 }, { shot:size() })
    return function(x, y) return shot:pixel(640 + (x - 10) * 62, 400 + (y - 5) * 62) end
  end

  it("shows agents and the scene's drawing", function()
    local color_at = photograph [[return {
      world = { bounds = { 0, 0, 20, 10 } },
      setup = function(world)
        world:spawn { x = 3, y = 3, radius = 1, color = "#ff0000" }
        world:spawn { x = 7.5, y = 3, radius = 1, color = "#ff0000", visible = false }
      end,
      draw = function(_, g)
        g:rect(12, 2, -2, 2, { color = "#00ff00", fill = true })
        g:circle(15, 7, 1, { color = "#0000ff", fill = "#ffff00", width = 8 })
      end,
    }]]
    assert.same(
      { 0xFF0000FF, 0x00FF00FF, 0xFFFF00FF, 0x0000FFFF },
      { color_at(3, 3.8), color_at(11, 3), color_at(15, 7), color_at(16, 7) }
    )
    assert.equal(color_at(0.5, 0.5), color_at(7.5, 3.8))
  end)

  it("follows the scene's camera", function()
    local color_at = photograph [[return {
      world = { bounds = { 0, 0, 20, 10 } },
      draw = function(_, g)
        g:circle(7, 3, 0.1, { fill = "#ff0000" })
        g:camera(6, 3, 2)
      end,
    }]]
    assert.equal(0xFF0000FF, color_at(12, 5))
  end)

  it("stops that camera near the edge of the floor, with its target in view", function()
    local color_at = photograph [[return {
      world = { bounds = { 0, 0, 20, 10 } },
      draw = function(_, g)
        g:circle(20, 0, 0.2, { fill = "#ff0000" })
        g:camera(20, 0, 2)
      end,
    }]]
    assert.equal(0xFF0000FF, color_at(17.85, 0.1))
  end)

  it("leaves out a label that the scene's text repeats", function()
    local function label_shown(caption)
      local color_at = photograph(([[return {
        world = { bounds = { 0, 0, 20, 10 } },
        setup = function(world) world:spawn { name = "lookout", x = 10.5, y = 4.8 } end,
        draw = function(_, g) g:text(10.5, 4, %q) end,
      }]]):format(caption))
      return color_at(10.5, 5.41) ~= color_at(0.5, 0.5)
    end
    assert.same({ true, false }, { label_shown("3 lives"), label_shown("the lookout") })
  end)

  it("can look beyond the edge of the world", function()
    local color_at = photograph "return { draw = function(_, g) g:camera(1e9, -1e9, 1000) end }"
    assert.equal(0xFF, color_at(10, 5) & 0xFF)
  end)

  it("shows tiles if their picture exists, plain walls if not, and set_wall in both", function()
    local theme = require "wits.app.viewer.theme"
    write(
      "level.tmx",
      ([[<map orientation="orthogonal" width="20" height="10" tilewidth="8" tileheight="8">
      <tileset firstgid="1" tilewidth="8" tileheight="8" columns="1">
        <image source="tile.png"/>
      </tileset>
      <layer name="walls" width="20" height="10"><data encoding="csv">1,1%s</data></layer>
    </map>]]):format((",0"):rep(198))
    )
    local source = [[return {
      world = { map = "level.tmx" },
      update = function(world) world:set_wall(1.5, 0.5, false); world:set_wall(5.5, 5.5, true) end,
    }]]
    local function cells()
      local color_at = photograph(source)
      return { color_at(0.5, 0.5), color_at(1.5, 0.5), color_at(5.5, 5.5) }
    end
    assert.same({ theme.wall, theme.floor, theme.wall }, cells())
    local tile = image.new(8, 8)
    tile:box(0, 0, 8, 8, 0xC08040FF)
    assert(tile:save(folder:file("tile.png")))
    assert.same({ 0xC08040FF, theme.floor, theme.wall }, cells())
  end)

  for call, cause in pairs {
    ["g:circle(1, 2)"] = "the radius must be a finite number, not nil",
    ["g:circle(1, 2, -1)"] = "the radius must be from 0",
    ["g:line(0, 0, 0 / 0, 1)"] = "x1 must be a finite number, not NaN",
    ["g.rect(0, 0, 1, 1)"] = "with a colon",
    ["g:rect(0, 0, 1, 1, 'red')"] = "the style must be a table",
    ["g:rect(0, 0, 1, 1, { colour = 'red' })"] = "did you mean 'color'?",
    ["g:text(0, 0, 'a', { color = 'rde' })"] = "rde",
    ["g:text(0, 0)"] = "the text must be a string",
    ["g:polygon { 1, 2, 3, 4 }"] = "each corner must be a point",
    ["g:hud('a', { at = 'centre' })"] = "did you mean 'center'?",
    ["g:camera(nil)"] = "the target must be a point or an agent",
    ["g:camera({ 0, 0 }, 0)"] = "the zoom must be from",
    ["for _ = 1, 1e9 do g:circle(0, 0, 1) end"] = "over the limit",
    ["world:spawn {}"] = "draw",
  } do
    it("refuses " .. call, function()
      local source = ("return { draw = function(world, g)\n%s\nend }"):format(call)
      local ran = run(source, "--ticks=0", "--screenshot", folder:file("shot.png"))
      assert.same({ 1, "wits: main.lua:2: " }, { ran.status, ran.err:sub(1, 18) })
      assert.matches(cause, ran.err:match("[^\n]*"), 1, true)
    end)
  end
end)

describe("wits test", function()
  it("runs busted under Lua 5.4 from any folder, with its arguments intact", function()
    write(
      "spec/a_spec.lua",
      [[
      it([=[it's "quoted" $HOME]=], function()
        assert(_VERSION == "Lua 5.4" and require("wits").world())
      end)
      it("fails", function() error "no" end)
    ]]
    )
    local function test(...)
      return process.run { "sh", "-c", 'cd "$0" && exec "$WITS" test "$@"', folder.path, ... }
    end
    local ran = test("--filter", [[it's "quoted" %$HOME]])
    assert.equal(0, ran.status)
    assert.matches("1 success / 0 failures / 0 errors", ran.out)
    assert.equal(1, test().status)
  end)
end)
