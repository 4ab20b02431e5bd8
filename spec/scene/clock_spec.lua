local folder = require "spec.support.folder"
local process = require "spec.support.process"
local support = require "spec.scene.support"
local wits = require "wits"

describe("a scene's calendar", function()
  it("turns dates into the times that they came from", function()
    local wrong = support.in_callback [[
      for time = -3e9 // 1, 5e9, 9999991 do
        if os.time(os.date("*t", time)) ~= time then return time end
      end]]
    assert.is_nil(wrong)
  end)

  it("words dates as Linux's C library does", function()
    local calendar = require "wits.scene.calendar"
    local format = ("aAbBcCdDeFgGhHIjmMnprRStTuUVwWxXyYzZ%"):gsub(".", "%%%0 ") .. "%Ey %Od"
    assert.matches(
      "^Thu Thursday Feb February Thu Feb 29 ",
      calendar.format(format, calendar.date(1709208000))
    )
    if require("wits.paths").on_windows then return end
    for time = -3000000000, 5000000000, 9999991 do
      assert.equal(os.date("!" .. format, time), calendar.format(format, calendar.date(time)))
    end
  end)

  it("names a conversion that there is not", function()
    local _, reason = pcall(support.in_callback, "return os.date '%d %Q' .. ''")
    assert.matches("^main.lua:1: os.date: there is no conversion '%%Q'", reason)
  end)

  it("brings a date's fields into their ranges", function()
    local time, date = support.in_callback [[
      local date = { year = 2023, month = 14, day = 30 }
      return os.time(date), date]]
    assert.same(
      { 1709294400, 2024, 3, 1, 12 },
      { time, date.year, date.month, date.day, date.hour }
    )
    local body = "return os.time { year = 2024 } + 0"
    assert.matches("^main.lua:1: os.time: month", select(2, pcall(support.in_callback, body)))
  end)

  it("is the same in every time zone", function()
    local main = "print(os.time { year = 1970, month = 1, day = 2, hour = 0 }) return {}"
    local scene = folder { ["main.lua"] = main }
    local result = process.wits { "run", scene.path, "--headless", "--ticks", 1, TZ = "XYZ-9" }
    assert.matches("^86400\n", result.out)
  end)
end)

describe("a scene's world", function()
  it("cannot claim that someone is playing", function()
    local scene = folder { ["main.lua"] = "return {\n  world = { interactive = true },\n}" }
    assert.matches("^main.lua:2: unknown world key", select(2, pcall(wits.load, scene.path)))
  end)
end)
