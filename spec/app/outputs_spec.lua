local lfs = require "lfs"
local new_folder = require "spec.support.folder"
local process = require "spec.support.process"

local folder

before_each(function() folder = new_folder { ["main.lua"] = "return {}" } end)

after_each(function() folder:remove() end)

local function permissions(name) return lfs.attributes(folder:file(name), "permissions") end

local function names()
  local found = {}
  for name in lfs.dir(folder.path) do
    found[#found + 1] = name:match "^%w.*"
  end
  table.sort(found)
  return found
end

local function sweep(name)
  return process.wits {
    "sweep",
    folder.path,
    "--seeds",
    "1..2",
    "--seconds",
    0,
    "--csv",
    folder:file(name),
  }
end

local function record(name)
  return process.wits {
    "run",
    folder.path,
    "--headless",
    "--ticks",
    1,
    "--record",
    folder:file(name),
  }
end

for kind, case in pairs {
  CSV = { write = sweep, start = "^seed,hash" },
  recording = { write = record, start = "^wits recording" },
} do
  describe("a " .. kind .. " in the place of another file", function()
    before_each(function() folder:write("old", "precious") end)

    it("keeps its permissions, and leaves no draft", function()
      process.run { "chmod", "660", folder:file "old" }
      assert.equal(0, case.write("old").status)
      assert.matches(case.start, folder:read "old")
      assert.equal("rw-rw----", permissions "old")
      assert.same({ "main.lua", "old", kind == "CSV" and "old~" or nil }, names())
    end)

    it("replaces what a link leads to, and not the link #posix", function()
      process.run { "chmod", "600", folder:file "old" }
      lfs.link("old", folder:file "link", true)
      assert.equal(0, case.write("link").status)
      assert.equal("old", lfs.symlinkattributes(folder:file "link", "target"))
      assert.matches(case.start, folder:read "old")
      assert.equal("rw-------", permissions "old")
    end)

    it("makes the file that a link waits for #posix", function()
      lfs.link("new", folder:file "link", true)
      assert.equal(0, case.write("link").status)
      assert.matches(case.start, folder:read "new")
    end)

    it("refuses a read-only file, and a link to itself #posix", function()
      process.run { "chmod", "a-w", folder:file "old" }
      assert.matches("it is read%-only", case.write("old").err)
      lfs.link("link", folder:file "link", true)
      assert.matches("go round in a circle", case.write("link").err)
      assert.same({ "link", "main.lua", "old" }, names())
      assert.equal("precious", folder:read "old")
    end)
  end)
end

it("the backup of a private CSV is private", function()
  folder:write("old", "precious")
  process.run { "chmod", "600", folder:file "old" }
  sweep "old"
  assert.same({ "precious", "rw-------" }, { folder:read "old~", permissions "old~" })
end)

describe("an output", function()
  local MAP = [[<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
    <tileset firstgid="1" source="set.xml"/>
    <imagelayer name="sky" visible="0"><image source="sky.png"/></imagelayer></map>]]
  local FILES = {
    ["main.lua"] = [[return { world = { map = "art/level.tmx" },
      setup = function(world)
        local idle = require("wits").machine "idle"
        idle:state("a", {})
        world:spawn { brain = idle }
      end }]],
    ["late.lua"] = "return { boss = true }",
    ["later.json"] = '{ "height": 1, "layers": [] }',
    ["art/level.tmx"] = MAP,
    ["art/set.xml"] = [[<tileset name="s" tilewidth="8" tileheight="8" tilecount="1" columns="1">
      <image source="tiles.png" width="8" height="8"/></tileset>]],
    ["art/tiles.png"] = "tiles",
    ["art/sky.png"] = "the sky",
  }

  local function run(...)
    return process.wits({ "run", ".", "--headless", "--ticks=1", ... }, folder.path)
  end

  local function assert_refused(ran)
    assert.equal(2, ran.status, ran.err)
    assert.matches("would overwrite", ran.err)
    for name, content in pairs(FILES) do
      assert.equal(content, folder:read(name))
    end
  end

  before_each(function()
    for name, content in pairs(FILES) do
      folder:write(name, content)
    end
  end)

  it("replaces no script, map or image, by any name #posix", function()
    for name in pairs(FILES) do
      lfs.link(folder:file(name), folder:file "hard")
      assert_refused(run("--trace", "hard"))
      os.remove(folder:file "hard")
    end
    lfs.link("art/tiles.png", folder:file "soft", true)
    assert_refused(run("--screenshot", "soft"))
    assert_refused(run("--record", "art/../art/sky.png"))
    assert_refused(process.wits({ "sweep", ".", "--csv", "soft" }, folder.path))
  end)

  it("replaces no image of the recording that is played", function()
    assert.equal(0, run("--record", "run.wits").status)
    local words = { "replay", "run.wits", "--headless", "--screenshot", "art/tiles.png" }
    assert_refused(process.wits(words, folder.path))
  end)

  it("shares no file with another, and then none is written #posix", function()
    lfs.link("new", folder:file "soft", true)
    assert_refused(run("--record", "first", "--screenshot", "./new", "--trace", "soft"))
    assert.is_nil(lfs.attributes(folder:file "first") or lfs.attributes(folder:file "new"))
    local line = '"$WITS" run "$0" --headless --ticks 1 --json --trace "$0/new" > "$0/new"'
    assert_refused(process.run { "sh", "-c", line, folder.path })
  end)

  it("replaces an earlier output", function()
    for _ = 1, 2 do
      assert.equal(0, run("--trace", "trace.json", "--record", "run.wits").status)
    end
    assert.matches('^{"tick":0,"kind":"start"[^\n]*\n$', folder:read "trace.json")
  end)
end)

describe("standard output", function()
  it("fails any command when it is full", function()
    folder:write("main.lua", "return { update = function() print 'on and on' end }")
    for _, words in ipairs { "--help", "run -h", "--version", "test --help", "run . --headless" } do
      local ran = process.run { "sh", "-c", 'cd "$0"; "$WITS" $1 >/dev/full', folder.path, words }
      assert.same(
        { 1, "wits: cannot write to standard output: No space left on device\n" },
        { ran.status, ran.err }
      )
    end
  end)

  it("fails when it is closed, and no other file takes its place", function()
    folder:write("main.lua", "return { update = function() print(6 * 7 .. ' apples') end }")
    local line = 'cd "$0"; "$WITS" run . --headless --ticks 1 --trace trace >&-'
    assert.equal(1, process.run({ "sh", "-c", line, folder.path }).status)
    assert.equal("", folder:read "trace")
  end)

  it("and standard error get no control character from a scene", function()
    folder:write(
      "main.lua",
      [[
      local name = "a\27[2J\u{9B}\u{202E}\x9B\r"
      local machine = require("wits").machine(name)
      machine:state(name, { on = { [name] = "b" } })
      machine:state("b", { act = function() error(name) end })
      return { setup = function(world)
        world:spawn({ brain = machine, name = name }):fire(name)
      end }
    ]]
    )
    folder:write("spec/a_spec.lua", 'it("fails", function() require("wits").load("."):step() end)')
    for _, words in ipairs {
      { "run", ".", "--headless", "--transitions", "--profile", "--trace=-" },
      { "check", ".", "--seconds=0.1" },
      { "graph", "." },
      { "sweep", ".", "--seeds=1" },
      { "test", "--transitions" },
    } do
      local ran = process.wits(words, folder.path)
      local text = ran.out .. ran.err
      assert.matches("[2J", text, 1, true)
      for _, control in ipairs { "\27", "\x9B", "\u{202E}", "\r" } do
        assert.not_matches(control, text, 1, true)
      end
    end
  end)
end)

it("a run leaves room for its host under a limit on address space", function()
  if os.getenv "WITS_MALLOC" == "1" then return pending "sanitizers need all the address space" end
  local line = 'ulimit -v $1; "$WITS" run "$0" --headless --ticks 1 --threads 8 --record "$0/out"'
  for limit = 156000, 176000, 4000 do
    local ran = process.run { "sh", "-c", line, folder.path, limit }
    assert.same({ 0, "" }, { ran.status, ran.err })
  end
end)

it("--json drops neither of two keys that read alike", function()
  folder:write("main.lua", 'return { report = function() return { "a", ["1"] = "b" } end }')
  local ran = process.wits { "run", folder.path, "--headless", "--ticks=1", "--json" }
  assert.same({ 1, "" }, { ran.status, ran.out })
  assert.matches("main.lua:1: report has two keys that read '1'", ran.err)
end)

it("'-' is no name for a file", function()
  for _, option in ipairs { "--record", "--screenshot" } do
    local ran = process.wits { "run", folder.path, "--headless", "--ticks", 1, option, "-" }
    assert.equal(2, ran.status)
    assert.matches("takes the name of a file", ran.err)
  end
end)
