-- A recording is a stranger's file. Whatever its `host` records hold, a replay only faults.
local Session = require "wits.app.session"
local Writer = require "wits.recording.writer"
local new_folder = require "spec.support.folder"
local process = require "spec.support.process"
local read_recording = require "wits.app.timeline.recording.reader"
local tables = require "wits.tables"
local trials = require "spec.support.trials"
local wits = require "wits"

local plain = require("wits.recording.objects").plain

local SAMPLE = "spec/recording/version-2.wits"
local TRIALS = trials(12)

local folder
before_each(function() folder = new_folder {} end)
after_each(function() folder:remove() end)

--- Writes the records with right checksums.
local function write(records)
  local path, header = folder:file "run.wits", Writer.header()
  local writer = Writer.new(assert(io.open(path, "wb")), 2)
  writer:write(
    tables.merged(header, { scene = records.scene, set = {}, path = {}, limits = records.limits })
  )
  for _, record in ipairs(records) do
    writer:write(record)
  end
  writer:finish(records.length)
  return path
end

--- Gives the faults and the report.
local function play(records)
  local log = assert(read_recording(write(records))).log
  local opened, session = pcall(Session.open, log.settings, nil, log)
  if not opened then return { session } end
  local _ <close> = session
  while session.timeline:is_past() do
    session:advance(1000)
  end
  session.connection:request "hash"
  local result = session:result() -- none if the report itself faults
  return session.connection.faults, result and result.report
end

local function sample_records()
  local log = assert(read_recording(SAMPLE)).log
  local records = { scene = log.settings.scene, length = log.length }
  records[1] = { step = 0, kind = "host", bytes = log.settings.host }
  return table.move(log.entries, 1, #log.entries, 2, records)
end

local function records_of(main, operations)
  return {
    scene = "main.lua",
    length = 1,
    { step = 0, kind = "host", bytes = "N" .. plain(1) .. plain "table" .. "." },
    { step = 0, kind = "file", path = "main.lua", content = main },
    { step = 0, kind = "start" },
    { step = 0, kind = "host", bytes = table.concat(operations) },
  }
end

local function play_operations(...) return play(records_of(...)) end

local function object(number) return ("<c1I4"):pack("o", number) end

describe("a recording whose checksums were mended", function()
  it("does no harm when the host's calls are altered", function()
    local dice, sample, faulted = wits.world(), sample_records(), 0
    local LETTERS = "NGFAKDSTCBQRXMnftidswaop{.\0\1\2\255"
    for _ = 1, TRIALS do
      local records = tables.merged(sample)
      local position
      repeat
        position = dice:random(#records)
      until records[position].bytes
      local bytes = records[position].bytes
      local at, letter = dice:random(#bytes), dice:random(#LETTERS)
      bytes = bytes:sub(1, at - 1) .. LETTERS:sub(letter, letter) .. bytes:sub(at + 1)
      records[position] = tables.merged(records[position], { bytes = bytes })
      if play(records)[1] then faulted = faulted + 1 end
    end
    assert.is_true(faulted > 0 and faulted < TRIALS)
  end)

  it("faults at tables that nest without end", function()
    local faults = play_operations("return {}", { "G", ("{"):rep(300000) })
    assert.matches("the host's calls in the recording are damaged", faults[1].message)
  end)

  it("cannot reach the variables of the library's functions", function()
    local main = [[
      local wits = require "wits"
      pcall(load, "", debug.getinfo(wits.world, "S").source)
      return {
        setup = function(world) world.data.target = wits.world end,
        report = function(world) return { found = type(world.data.found) } end,
      }]]
    local _, report = play_operations(main, {
      "F" .. plain(2) .. "w" .. plain "data" .. ".",
      "F" .. plain(3) .. object(2) .. plain "target" .. ".",
      "F" .. plain(4) .. object(3) .. plain(1) .. ".",
      "S" .. object(2) .. plain "found" .. object(4) .. ".",
    })
    assert.equal("nil", report.found)
  end)
end)

it("sets no ceiling on the time of a run that kept the usual limits", function()
  local records = {
    scene = "main.lua",
    length = 1,
    { step = 0, kind = "file", path = "main.lua", content = "return {}" },
    { step = 0, kind = "start" },
  }
  local log = assert(read_recording(write(records))).log
  local session <close> = Session.open(log.settings, nil, log)
  assert.is_nil(session.connection.ceiling)
end)

describe("a recording that would run for ever", function()
  local function new(number) return "N" .. plain(number) .. plain "table" .. "." end
  local function set(holder, key, value) return "S" .. holder .. plain(key) .. value .. "." end
  local function set_metatable(number) return "T" .. object(number) .. object(number) .. "." end

  -- Under the sanitizers, a short limit would stop the load before it came to the loop.
  local seconds = os.getenv "WITS_MALLOC" == "1" and "1" or "0.1"

  local function assert_stopped(records)
    local limit = "seconds=" .. seconds
    local ran = process.wits { "replay", write(records), "--headless", "--limit", limit }
    assert.matches("takes too long after tick 0: over the limit of " .. seconds .. " s", ran.err)
    assert.equal(1, ran.status)
  end

  it(
    "is stopped though it lifts its own limit on time",
    function()
      assert_stopped {
        scene = "main.lua",
        limits = { seconds = math.huge },
        length = 1,
        { step = 0, kind = "file", path = "main.lua", content = "while true do end" },
        { step = 0, kind = "start" },
      }
    end
  )

  it(
    "is stopped in a script's function that the host's call reaches outside any callback",
    function()
      local main = [[return { setup = function(world)
      world.data = setmetatable({}, { __index = function() while true do end end })
    end }]]
      local point = "F" .. plain(2) .. "w" .. plain "data" .. "."
      local link = "C" .. plain "link" .. "nw" .. object(2) .. object(2) .. "."
      assert_stopped(records_of(main, { point, link }))
    end
  )

  it("is stopped in a table that is its own __call", function()
    local cycle = { new(2), set(object(2), "__call", object(2)), set_metatable(2) }
    table.insert(cycle, set("w", "step", object(2)))
    assert_stopped(records_of("return {}", cycle))
  end)
end)

it("plays on past the spare end of an answer, which an overrun may leave", function()
  local main = "return { report = function(world) return { coins = world.coins } end }"
  local faults, report = play_operations(main, { "Rf.", "Sw", plain "coins", plain(7), "." })
  assert.same({ {}, { coins = 7 } }, { faults, report })
end)
