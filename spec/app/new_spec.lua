local dkjson = require "dkjson"
local folder = require "spec.support.folder"
local lfs = require "lfs"
local process = require "spec.support.process"

local WITS = os.getenv "WITS"

local function contents(path)
  local listing = process.run { "sh", "-c", 'cd "$0" && find . -mindepth 1 | LC_ALL=C sort', path }
  return (listing.out:gsub("%./", ""):gsub("\n", " "))
end

local function wits_in(path, ...) return process.run { "env", "-C", path, WITS, ... } end

local function succeeds(result)
  assert.equal(0, result.status, result.out .. result.err)
  return result.out
end

describe("wits new", function()
  local home

  before_each(function() home = folder() end)
  after_each(function() home:remove() end)

  it("makes a scene that runs, passes its specs and has nothing to find", function()
    succeeds(wits_in(home.path, "new", "games/yard"))
    local yard = home:file "games/yard"
    assert.equal(".luarc.json guard.lua main.lua spec spec/guard_spec.lua ", contents(yard))
    local results = succeeds(wits_in(yard, "run", ".", "--headless", "--seconds", 10, "--json"))
    assert.same({ catches = 1, coins = 5 }, dkjson.decode(results).report)
    assert.matches("4 successes", succeeds(wits_in(yard, "test", "--min", 100)))
    assert.matches("4 successes", succeeds(wits_in(home.path, "test", "games/yard/spec")))
    assert.matches("all is well", succeeds(wits_in(yard, "check", ".", "--seconds", 10)))
  end)

  it("points the editor at the annotations", function()
    succeeds(wits_in(home.path, "new", "."))
    local library = dkjson.decode(home:read ".luarc.json")["workspace.library"][1]
    assert.equal("file", lfs.attributes(library .. "/agent.lua", "mode"))
  end)

  for _, name in ipairs { [[守卫's "yard" $(touch x) %s;?]], "-yard", "~", "a\nb/" } do
    it(("prints commands that work for a folder called %q"):format(name), function()
      local out = succeeds(wits_in(home.path, "new", "--", name))
      local commands = out:match "\n\n(.- test)\n"
      local tested = process.run { "env", "-C", home.path, "sh", "-ec", commands }
      assert.matches("4 successes", succeeds(tested))
      assert.is_nil(lfs.attributes(home:file "x"))
    end)
  end

  it("calls itself wits when it is on the PATH, and needs no cd to stay here", function()
    local path = "PATH=" .. WITS:match "^(.*)/"
    local out = succeeds(process.run { "env", "-C", home.path, path, "wits", "new", "." })
    assert.matches("\n\n  wits test\n  wits run .\n", out, 1, true)
  end)

  it("leaves a folder's other files alone", function()
    home:write("spec/notes.txt", "mine")
    succeeds(process.wits { "new", home.path })
    assert.equal("mine", home:read "spec/notes.txt")
  end)

  local function refuses(dir, message)
    local before = contents(home.path)
    local result = wits_in(home.path, "new", dir)
    assert.same({ status = 2, out = "", err = "wits: " .. message .. "\n" }, result)
    assert.equal(before, contents(home.path))
  end

  for _, name in ipairs { "main.lua", "guard.lua", "spec/guard_spec.lua", ".luarc.json" } do
    it("writes nothing if there is a " .. name, function()
      home:write("yard/" .. name, "mine")
      refuses("yard/", ("this would overwrite 'yard/%s'; nothing was written"):format(name))
      assert.equal("mine", home:read("yard/" .. name))
    end)
  end

  it("does not write through a link that leads nowhere #posix", function()
    assert(lfs.link("elsewhere", home:file "main.lua", true))
    refuses(".", "this would overwrite './main.lua'; nothing was written")
    refuses("main.lua", "'main.lua' is not a folder; nothing was written")
  end)

  it("sees a file that is reached through a folder yet to be made", function()
    home:write("main.lua", "mine")
    refuses("new/..", "this would overwrite 'new/../main.lua'; nothing was written")
  end)

  it("refuses a file in the place of a folder, and an empty name", function()
    home:write("spec", "mine")
    refuses(".", "'./spec' is not a folder; nothing was written")
    refuses("", "DIR is empty; '.' is this folder")
  end)

  it("takes back what it wrote when the disk is full", function()
    local script = [[trap '' XFSZ; ulimit -f 1; exec "$0" new a/b]]
    local result = process.run { "env", "-C", home.path, "sh", "-c", script, WITS }
    assert.equal(1, result.status)
    assert.matches("cannot write 'a/b/main.lua': .*; nothing was written", result.err)
    assert.equal("", contents(home.path))
  end)
end)
