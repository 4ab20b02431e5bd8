-- The headers and the four libraries, as a compiler, a linker and the reference see them.
local dkjson = require "dkjson"
local file = require "pl.file"
local folder = require "spec.support.folder"
local lfs = require "lfs"
local process = require "spec.support.process"

local BUILD = os.getenv("WITS"):match "^(.*)/"
local HEADERS = { "base.h", "wits.h", "lua.h" }

local function output(words)
  local result = process.run(words)
  assert(result.status == 0, result.err)
  return result.out
end

local function set_of(text, pattern)
  local set = {}
  for name in text:gmatch(pattern) do
    set[name] = true
  end
  return set
end

local function code_of(...)
  local text = ""
  for _, header in ipairs { ... } do
    text = text .. file.read("include/wits/" .. header):gsub("/%*.-%*/", "")
  end
  return text
end

local function declared(...) return set_of(code_of(...), "\nWITS_API [^(;]-(wits_[%w_]+)%(") end

local function symbols(library, ...)
  local listing = output { "nm", "--format=just-symbols", BUILD .. "/" .. library, ... }
  return set_of(listing:gsub("__odr_asan%S*", ""), "%S+")
end

describe("the libraries", function()
  it("export what the headers declare, and nothing else", function()
    assert.same(declared "wits.h", symbols("libwits.so.1", "--dynamic", "--defined-only"))
    assert.same(
      declared("wits.h", "lua.h"),
      symbols("libwits-lua.so.1", "--dynamic", "--defined-only")
    )
  end)

  it("take no names but their own from a program that links them statically", function()
    for name in pairs(symbols("libwits-lua.a", "--extern-only", "--defined-only")) do
      assert(name:lower():find "^wits_" or name:find "^luaopen_wits_", name)
    end
  end)

  it("never end the process, and leave Lua to the engine", function()
    local may_assert = os.getenv "WITS_MALLOC" -- `make sanitize` turns the core's assertions on
    for name in pairs(symbols("libwits-lua.so.1", "--dynamic", "--undefined-only")) do
      assert(not (name:find "^abort@" or name:find "^_?exit@"), name)
      assert(may_assert or not name:find "^__assert", name)
    end
    for name in pairs(symbols("libwits.so.1", "--dynamic", "--undefined-only")) do
      assert(not name:find "^lua", name)
    end
    assert.is_nil(output({ "readelf", "--dynamic", BUILD .. "/libwits-lua.so.1" }):find "%[liblua")
  end)
end)

describe("each header", function()
  for _, standard in ipairs { "c99", "c11", "c++11", "c++17" } do
    it("compiles alone as " .. standard, function()
      for _, header in ipairs(HEADERS) do
        -- stylua: ignore
        output {
          "cc", "-x", standard:match "^%D+", "-std=" .. standard, "-fsyntax-only",
          "-Wall", "-Wextra", "-pedantic", "-Werror", "include/wits/" .. header,
        }
      end
    end)
  end
end)

describe("wits/lua.h", function()
  it("does not compile with another Lua", function()
    local result =
      process.run { "cc", "-fsyntax-only", "-DLUA_VERSION_NUM=501", "include/wits/lua.h" }
    assert.matches("wits needs Lua 5.4", result.err, 1, true)
  end)
end)

describe("a plug-in that links the static library", function()
  local scratch = folder()

  it("stays loaded, for the watchdog's thread", function()
    local plugin = scratch:file "plugin.so"
    local words = { "cc", "-shared", "-o", plugin, "-uwits_lua_load", BUILD .. "/libwits-lua.a" }
    for flag in file.read("src/package/wits-lua.pc.in"):match("Libs.private:(.*)"):gmatch "%S+" do
      words[#words + 1] = flag
    end
    output(words)
    assert.matches("NODELETE", output { "readelf", "--dynamic", plugin })
  end)
end)

describe("docs/c-api.md", function()
  local reference, code = file.read "docs/c-api.md", code_of(table.unpack(HEADERS))

  it("has the names of the headers, and no others", function()
    local names = set_of(code:gsub("#%a+ WITS_%u+_H\n", ""), "%f[%w_][wW][iI][tT][sS]_[%w_]+")
    for name in pairs(names) do
      if name:find "_$" then names[name] = nil end -- the workings of WITS_INIT
    end
    names.WITS_BUILDING = nil -- only the build of wits itself defines it
    assert.same(names, set_of(reference, "%f[%w_][wW][iI][tT][sS]_[%w_]+"))
  end)

  it("gives each function with its arguments", function()
    for name, parameters in code:gmatch "\nWITS_API [^(;]-(wits_[%w_]+)%((.-)%);" do
      local arguments = {}
      for argument in (parameters .. ","):gmatch "([%w_]+)," do
        arguments[#arguments + 1] = argument ~= "void" and argument or nil
      end
      local call = ("`%s(%s)`"):format(name, table.concat(arguments, ", "))
      assert(reference:find(call, 1, true), call)
    end
  end)

  it("gives the fields of each struct, under its name", function()
    for name, body in code:gmatch "typedef struct ([%w_]+) (%b{})" do
      local fields = set_of(body:gsub("%(%*([%w_]+)%)%b()", "%1"):gsub("%b[]", ""), "([%w_]+)[,;]")
      fields.size, fields.as = nil, nil
      local section = assert((reference .. "\n#"):match("\n### `" .. name .. "`\n(.-)\n#"), name)
      local first_column = section:gsub("\n|([^|]*)[^\n]*", "\0%1\0"):gsub("%z\n[^\0]*$", "")
      assert.same(fields, set_of(first_column:match "%z.*", "`([%w_]+)`"), name)
    end
  end)
end)

describe("a program that links the shared library", function()
  local scratch = folder()

  local function build(compiler, source, library)
    local program = scratch:file(source:match "(%w+)%.%a+$")
    local words = { compiler, "-Wall", "-Wextra", "-pedantic", "-Werror", "-Iinclude", source }
    local flags = ("%s/%s -Wl,-rpath,%s"):format(BUILD, library, BUILD)
    if library:find "lua" then
      flags = flags .. " " .. output { "pkg-config", "--cflags", "--libs", "lua5.4" }
    end
    if symbols(library, "--dynamic").__asan_init then
      flags = flags .. " -fsanitize=address,undefined"
    end
    for flag in (flags .. " -o " .. program):gmatch "%S+" do
      words[#words + 1] = flag
    end
    output(words)
    return program
  end

  it("gets the default body from WITS_INIT, in C and in C++", function()
    for _, compiler in ipairs { "cc", "c++" } do
      local program = build(compiler, "spec/c/embed/defaults.c", "libwits.so.1")
      assert.equal("1 0.5 inf inf 1\n0 0.5 inf inf 1\n", output { program })
    end
  end)

  it("runs the example in C", function()
    local machine = build("cc", "docs/examples/machine.c", "libwits.so.1")
    assert.equal(file.read "docs/examples/machine.txt", output { machine })
  end)

  it("plays each scene from C++ as wits run does", function()
    local hash = build("c++", "spec/c/embed/hash.c", "libwits-lua.so.1")
    for name in lfs.dir "scripts" do
      local scene = "scripts/" .. name
      if lfs.attributes(scene .. "/main.lua") then
        local printed = process.wits({ "run", scene, "--headless", "--ticks", 240, "--json" }).out
        local run = dkjson.decode(printed:match "[^\n]*\n$")
        assert.equal(("%s %d\n"):format(run.hash, run.transitions), output { hash, scene, 240 })
      end
    end
  end)
end)
