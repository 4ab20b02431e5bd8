local Writer = require "wits.recording.writer"
local dkjson = require "dkjson"
local json = require "wits.recording.json"
local lfs = require "lfs"
local process = require "spec.support.process"
local support = require "spec.timeline.support"
local values = require "wits.app.timeline.recording.json_values"

local folder, path

local function replay(...) return process.wits { "replay", path, "--headless", "--json", ... } end

local function record(...)
  return process.wits { "run", folder.path, "--headless", "--json", "--record", path, ... }
end

local function record_in_session(play)
  local session <close> = support.open(folder.path)
  assert(session.timeline:start_recording(path))
  play(session, session.timeline)
  assert(session.timeline:stop_recording())
  return session:result()
end

-- Changes the records, and gives them sound checksums.
local function rewrite(change)
  local old = folder:read("run.wits")
  local file <close> = assert(io.open(path, "wb"))
  local writer = Writer.new(file, 1)
  for text in old:gmatch("\n%x+ ([^\n]+)") do
    local each = values.decode(text)
    writer:write(change(each) or each)
  end
end

local function assert_refused(pattern)
  local ran = replay()
  assert.same({ 1, "" }, { ran.status, ran.out })
  assert.matches(pattern, ran.err)
end

before_each(function()
  folder = support.scene()
  path = folder:file("run.wits")
end)

after_each(function() folder:remove() end)

describe("a recording", function()
  it("plays to the same results with the scene gone", function()
    local ran = record("--ticks", 150, "--seed", 9, "--set", "start=2")
    folder:delete("main.lua")
    assert.same({ status = 0, out = ran.out, err = "" }, replay())
    assert.matches('"state":"chase"', ran.out)
  end)

  it("follows the run through going back, redo and a restart", function()
    local result = record_in_session(function(session, timeline)
      session:advance(300, support.key("up", true))
      session:advance(0, support.key("up", false))
      assert.is_nil(session.timeline:restart())
      support.approach(session)
      timeline:set_pin(40)
      folder:edit("guard.lua", '"player", 3', '"player", 5 --[[ 警卫 \xFF\0 ]]')
      assert(session.timeline:reload())
      timeline:jump(170)
      session:advance(10, { { key = "space", down = true }, { x = 0.1, y = 1 / 3, down = false } })
    end)
    local ran = replay()
    assert.same({ 0, "", 180 }, { ran.status, ran.err, result.ticks })
    assert.same(result, dkjson.decode(ran.out))
  end)

  it("keeps every kind of edit", function()
    local result = record_in_session(
      function(session)
        session:advance(5, {
          { edit = "move", agent = 1, x = 20, y = 0.5 },
          { edit = "fire", agent = 2, event = "\xFF" },
          { edit = "set", agent = 2, root = "body", path = { "speed" }, code = "2" },
          { edit = "console", code = "world.data[true] = { [0.5] = 1 }" },
          { edit = "set", root = "data", path = { true, 0.5 }, code = "7" },
          { edit = "set", root = "data", path = { "spaces" }, code = "world.data[true][0.5]" },
        })
      end
    )
    assert.equal(7, result.report.spaces)
    assert.same(result, dkjson.decode(replay().out))
  end)

  it("ends on the fault that its run ended on", function()
    folder:edit("guard.lua", "beats + 1", "beats + (beats < 3 and 1)")
    assert.equal(1, record("--ticks", 100).status)
    assert_refused("guard.lua:9: .*tick 24")
  end)

  it("tries its input on other scripts", function()
    local result = record_in_session(support.approach)
    local ran = replay("--scene", folder.path)
    assert.same({ 0, "wits: nothing differs\n" }, { ran.status, ran.err })
    assert.same(result, dkjson.decode(ran.out))

    folder:edit("guard.lua", '"player", 3', '"player", 5.05')
    ran = replay("--scene", folder.path)
    assert.equal(1, ran.status)
    assert.matches("first difference at tick 111: guard #2", ran.err)
    assert.same({ tick = 111, agent = 2 }, dkjson.decode(ran.out).difference)
  end)

  it("says so when other scripts lack one of its params", function()
    record("--ticks", 5, "--set", "start=2")
    folder:edit("main.lua", "start = 10", "begin = 10")
    local ran = replay("--scene", folder.path)
    assert.equal(1, ran.status)
    assert.matches("the recording's params do not fit .*unknown param 'start'", ran.err)
  end)

  it("is verified by its hashes, unless another release made it", function()
    record("--ticks", 150)
    rewrite(function(each) each.hash = each.hash and each.step > 60 and "0" or each.hash end)
    local ran = replay()
    assert.equal(1, ran.status)
    assert.matches("hashes differ by tick 120", ran.err)

    rewrite(function(each) each.release = each.release and "0.0.1" end)
    ran = replay()
    assert.same({ 0, 150 }, { ran.status, dkjson.decode(ran.out).ticks })
    assert.matches("hashes cannot be compared: this was recorded by wits 0.0.1", ran.err)
  end)

  it("runs its scripts contained, and away from the disk", function()
    record("--ticks", 5)
    local function set_main(content)
      rewrite(function(each)
        each.instrument = "profile"
        if each.kind == "file" and each.path:find("main.lua$") then each.content = content end
      end)
    end
    set_main(("io.open(%q, 'w')"):format(folder:file("written")))
    assert_refused("main.lua:1: .*io")
    folder:write("secret.lua", "return {}")
    set_main("return require 'secret'")
    assert_refused("module 'secret' not found")
  end)

  it("is not overwritten by a screenshot or a trace", function()
    assert.matches("would overwrite", record("--ticks", 5, "--screenshot", path).err)
    assert.matches("would overwrite", record("--ticks", 5, "--trace", path).err)
    record("--ticks", 5)
    assert.matches("would overwrite", replay("--screenshot", folder.path .. "/./run.wits").err)
    assert.equal(0, replay().status)
  end)

  it("ends on the overrun that its run ended on, whatever the agent did to its id", function()
    folder:edit(
      "guard.lua",
      "act = function(self)",
      "act = function(self) self.id = {} while true do end"
    )
    assert.equal(1, record("--ticks", 5, "--limit", "seconds=0.1").status)
    assert.matches('"kind":"overrun","agent":2,', folder:read("run.wits"))
    assert_refused("ran too long")
  end)
end)

describe("a recording that is being written", function()
  local function ticks_cut_short()
    local ran = replay()
    assert.equal(0, ran.status)
    assert.matches("warning: .* is cut short", ran.err)
    return dkjson.decode(ran.out).ticks
  end

  it("plays after kill -9", function()
    local slow = "act = function(self) for _ = 1, 2e4 do end print(self.world:ticks())"
    folder:edit("guard.lua", "act = function(self)", slow)
    local run = process.start_wits { "run", folder.path, "--headless", "--record", path }
    run:await("out", "\n1000\n")
    local last = tonumber(run:stop("KILL").out:match("(%d+)\n%d*$"))
    local ran = replay()
    assert.matches("warning: .* is cut short", ran.err)
    assert.is_true(dkjson.decode(ran.out:match("{.*")).ticks >= last - 60)
  end)

  local function record_with_room(blocks)
    local script =
      'ulimit -f $0; exec "$WITS" run "$1" --headless --json --ticks 20000 --record "$2"'
    return process.run { "sh", "-c", script, blocks, folder.path, path }
  end

  it("plays after the disk has filled up, and its run goes on", function()
    local ran = record_with_room(12)
    assert.same({ 1, 20000 }, { ran.status, dkjson.decode(ran.out).ticks })
    assert.matches("cannot write the recording", ran.err)
    assert.is_true(ticks_cut_short() > 1000)
  end)

  it("leaves an existing file whole until it can take its place", function()
    folder:write("run.wits", "precious")
    assert.matches("cannot record to", record_with_room(1).err)
    folder:edit("main.lua", "return", "return return")
    assert.equal(1, record("--ticks", 1).status)
    assert.equal("precious", folder:read("run.wits"))
    assert.is_nil(lfs.attributes(path .. ".1.part"))
  end)

  it("leaves a read-only file alone", function()
    folder:write("run.wits", "precious")
    process.run { "chmod", "a-w", path }
    assert.matches("it is read%-only", record("--ticks", 1).err)
    assert.equal("precious", folder:read("run.wits"))
  end)

  it("does not take the place of one of the scene's scripts", function()
    path = folder:file("guard.lua")
    assert.matches("would overwrite", record("--ticks", 1).err)
    assert.matches("wits.machine", folder:read("guard.lua"))
  end)
end)

describe("a file that is not as it was written", function()
  local text

  before_each(function()
    record("--ticks", 150)
    text = folder:read("run.wits")
  end)

  it("plays with a byte order mark, CRLF, trailing spaces and blank lines", function()
    local clean = replay()
    folder:write("run.wits", "\u{FEFF}" .. text:gsub("\n", " \r\n") .. "\r\n")
    assert.same(clean, replay())
  end)

  it("is refused at the line that was changed or lost", function()
    folder:write("run.wits", (text:gsub("speed = 6", "speed = 7")))
    assert_refused("is damaged at line 3: its checksum is wrong")
    folder:write("run.wits", (text:gsub('[^\n]*"step":60,[^\n]*\n', "")))
    assert_refused("is damaged at line %d+: .* The lines before it would play")
  end)

  it("is refused if a record makes no sense", function()
    for expected, change in pairs {
      ["its 'seed' is not valid"] = function(each) each.seed = "1" end,
      ["it is out of order"] = function(each) each.step = each.step == 120 and 3 or each.step end,
      ["its kind is unknown"] = function(each) each.kind = each.hash and "warp" or each.kind end,
      ["it keeps a part of a start"] = function(each)
        return each.hash and { step = 0, kind = "rewind", keep = 1 }
      end,
      ["its 'edit' is not valid"] = function(each)
        return each.hash and { step = each.step, kind = "edit", edit = { edit = "warp" } }
      end,
      ["its 'x' is not valid"] = function(each)
        local edit = { edit = "move", agent = 1, x = "1", y = 1 }
        return each.hash and { step = each.step, kind = "edit", edit = edit }
      end,
      ["it keeps more"] = function(each)
        return each.hash and { step = 0, kind = "rewind", keep = 99 }
      end,
    } do
      folder:write("run.wits", text)
      rewrite(change)
      assert_refused(expected)
    end
  end)

  it("is named for what it is", function()
    for content, expected in pairs {
      [""] = "is empty",
      ["\137PNG\r\n"] = "is not a wits recording",
      ["wits recording 3\nanything"] = "version 3, from a newer wits",
      ["wits recording 12 \0\1"] = "version 12, from a newer wits",
      [text:sub(1, 300)] = "breaks off before its run starts",
    } do
      folder:write("run.wits", content)
      assert_refused(expected)
    end
    folder:delete("run.wits")
    assert.equal(2, replay().status)
  end)
end)

describe("the values in a recording", function()
  it("come back exactly", function()
    local data = {
      { 1, 1.0, 0.1, 1e300, math.mininteger, -math.huge, false, "", "\xFF\0", "\u{2028}\r\n\\" },
      { [1] = "a", [3] = "b", [true] = {}, [0.5] = 1 },
      { ["$bytes"] = "00" },
    }
    local copy = values.decode(json.encode(data))
    assert.same(data, copy)
    assert.same({ "integer", "float" }, { math.type(copy[1][1]), math.type(copy[1][2]) })
  end)

  it("are refused when nested without end", function()
    assert.is_nil(values.decode(("["):rep(1e6)))
    assert.is_nil(values.decode(("["):rep(60) .. ("]"):rep(60)))
  end)
end)
