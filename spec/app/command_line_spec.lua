-- Help, and wrong usage.
local BLINKER = require "spec.app.blinker"
local file = require "pl.file"
local new_folder = require "spec.support.folder"
local process = require "spec.support.process"

local folder

before_each(function() folder = new_folder() end)
after_each(function() folder:remove() end)

local function run(source, ...)
  return process.wits { "run", folder:write("main.lua", source), "--headless", ... }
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
    local map = folder:write("level.TMX", "<map/>")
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
    "suggests --headless when there is no display #posix",
    function()
      assert_refused(process.wits { "run", folder:write("main.lua", BLINKER) }, "--headless")
    end
  )
end)
