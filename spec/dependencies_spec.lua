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
