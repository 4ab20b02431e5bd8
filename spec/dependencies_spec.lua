-- What a user is told when a Lua library is not installed.
local folder = require "spec.support.folder"
local maps = require "spec.support.maps"
local process = require "spec.support.process"

describe("the module with no other library", function()
  local function run(code)
    local path = "build/lua/?.lua;build/lua/?/init.lua"
    return process.run { "lua5.4", "-e", code, LUA_PATH = path, LUA_CPATH = "build/lua/?.so" }
  end

  it("asks for dkjson only when it meets JSON", function()
    local place <close> = folder(maps.SAMPLE)
    local function open(name)
      return run(("require('wits').world { map = %q }"):format(place:file(name)))
    end
    assert.equal(0, open("a/m.tmx").status)
    assert.matches(
      "m.tmj: reading JSON needs .* install dkjson`.* lua%-dkjson",
      open("a/m.tmj").err
    )
  end)

  it(
    "asks for luassert for its assertions",
    function()
      assert.matches("wits.assert needs .* install luassert`", run("require 'wits.assert'").err)
    end
  )
end)

describe("the executable", function()
  it("says what to install, with no traceback", function()
    local ran = process.wits { "--help", LUA_CPATH = "nowhere/?.so" }
    assert.equal(1, ran.status)
    assert.matches("^wits: [^\n]* install luafilesystem`[^\n]* lua%-filesystem\n$", ran.err)
  end)

  it("shows the help of a busted that gives it among its options, as 2.3 does", function()
    local busted <close> = folder {
      ["busted/modules/cli.lua"] = [[return function()
        local function parse() return { help = true, helpText = "Usage: wits test" } end
        return { set_name = function() end, parse = parse }
      end]],
    }
    local ran = process.wits { "test", "--help", LUA_PATH = busted.path .. "/?.lua;;" }
    assert.equal(0, ran.status)
    assert.matches("^Usage: wits test\nAdded by wits:", ran.out)
  end)
end)
