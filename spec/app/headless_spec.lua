local BLINKER = require "spec.app.blinker"
local dkjson = require "dkjson"
local file = require "pl.file"
local new_folder = require "spec.support.folder"
local process = require "spec.support.process"
local wits = require "wits"

local folder

before_each(function() folder = new_folder() end)
after_each(function() folder:remove() end)

local function command(source, ...)
  return { "run", folder:write("main.lua", source), "--headless", ... }
end

local function run(source, ...) return process.wits(command(source, ...)) end

local function result_of(source, ...)
  local ran = run(source, "--json", ...)
  assert.same({ 0, "" }, { ran.status, ran.err })
  return dkjson.decode(ran.out:match("([^\n]*)\n$"))
end

describe("wits run --headless", function()
  it("warns someone at a terminal that a run with no length may not end", function()
    local scene = folder:write("main.lua", "return { update = function(world) world:finish() end }")
    local line = '"$WITS" run "$SCENE" --headless'
    assert.matches("until the scene finishes", process.on_terminal(line, { SCENE = scene }))
    assert.equal("", process.on_terminal(line .. " --ticks 1", { SCENE = scene }))
    assert.equal("", process.wits({ "run", scene, "--headless" }).err)
  end)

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
    local world = wits.load(folder:write("main.lua", finishing))
    world:run_until(function() return world:time() > 9 end, 10)
    assert.equal(world:ticks(), result_of(finishing).ticks)
    assert.equal(
      0,
      result_of("return { setup = function(world) world:pause(true) end }", "--ticks=9").ticks
    )
  end)

  it("finds modules in --path folders, and obeys --limit", function()
    folder:write("我的 libraries/answer.lua", "return 42")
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
    local path = folder:write("trace.jsonl", "earlier")
    assert.equal(1, run("return {", "--trace", path).status)
    assert.equal("earlier", file.read(path))
  end)

  it("fails when it cannot write #posix", function()
    for _, option in ipairs { "--trace", "--screenshot" } do
      local ran = run(BLINKER, "--ticks=60", option, "/dev/full")
      assert.same({ 1, "wits: cannot write" }, { ran.status, ran.err:sub(1, 18) })
    end
  end)

  it("ends cleanly on Ctrl-C", function()
    for status, length in pairs { [0] = {}, [130] = { "--seconds=1e9" } } do
      local running <close> =
        process.start_wits(command("print 'loaded'; return {}", "--json", table.unpack(length)))
      running:await("out", "loaded")
      local ran = running:stop("INT")
      assert.same({ status, "" }, { ran.status, ran.err })
      assert.matches('"hash":', ran.out)
    end
  end)

  it("ends cleanly when its terminal closes, unless it is under nohup", function()
    local words = command("print 'loaded'; return {}", "--json", "--seconds=1e9")
    for status, how in pairs { [129] = "default", [143] = "ignore" } do
      local wrapper = ("--%s-signal=HUP"):format(how)
      local running <close> =
        process.start { "env", wrapper, os.getenv "WITS", table.unpack(words) }
      running:await("out", "loaded")
      running:signal "HUP"
      local ran = running:stop(status == 143 and "TERM" or "CONT")
      assert.equal(status, ran.status)
      assert.matches('"hash":', ran.out)
    end
  end)

  it("ends quietly when its reader goes", function()
    local pipeline = 'set -o pipefail; "$WITS" run "$0" --headless "$@" | head -n 1'
    folder:write("chatty.lua", "return { update = function() print 'tick' end }")
    for _, words in ipairs {
      { folder:write("main.lua", BLINKER), "--trace=-" },
      { folder:file("chatty.lua") },
    } do
      local ran = process.run { "bash", "-c", pipeline, table.unpack(words) }
      assert.same({ 0, "" }, { ran.status, ran.err })
    end
  end)
end)

describe("a headless run exits 1, naming the line, for", function()
  local STUCK = require "spec.support.stuck"
  local function scene(body) return ("return {\n%s\n}"):format(body) end
  for cause, source in pairs {
    ["unexpected symbol"] = scene("update = ,"),
    ["in setup"] = scene("setup = function() error 'in setup' end"),
    ["in update"] = scene("update = function() error 'in update' end"),
    ["in report"] = scene("report = function() error 'in report' end"),
    ["too long: over"] = scene("update = function() while true do end end"),
    ["too long, inside"] = scene("update = function() " .. STUCK .. " end"),
    ["memory"] = scene("update = function() local t = {} for i = 1, 1e9 do t[i] = { i } end end"),
  } do
    it(cause, function()
      local limit = cause:find("too long") and "seconds=0.1" or "memory=1e7"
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
