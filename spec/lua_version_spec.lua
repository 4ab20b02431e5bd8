-- Other releases of Lua are imitated, by their version numbers alone.
local folder = require "spec.support.folder"
local process = require "spec.support.process"

local NEEDS = "wits needs Lua 5.4.4 or a later 5.4"

describe("the build", function()
  local function compile(version, release)
    local header = "#define LUA_VERSION_NUM %d\n#define LUA_VERSION_RELEASE_NUM %d\n"
      .. '#define LUA_RELEASE "Lua"\ntypedef struct lua_State lua_State;\n'
    local lua <close> = folder { ["lua.h"] = header:format(version, version * 100 + release) }
    return process.run { "cc", "-fsyntax-only", "-I" .. lua.path, "src/lua/base/lua_version.h" }
  end

  it("refuses a Lua that wits cannot serve", function()
    assert.matches(NEEDS, compile(505, 0).err, 1, true)
    assert.matches(NEEDS, compile(504, 3).err, 1, true)
    assert.equal(0, compile(504, 5).status)
  end)
end)

describe("the module", function()
  local function run(code)
    return process.run {
      "lua5.4",
      "-e",
      code,
      LUA_PATH = "build/lua/?.lua;build/lua/?/init.lua",
      LUA_CPATH = "build/lua/?.so",
    }
  end

  it("refuses another version of Lua", function()
    local err = run("_VERSION = 'Lua 5.5' require 'wits'").err
    assert.matches(NEEDS .. ", and this is Lua 5.5", err, 1, true)
  end)
end)
