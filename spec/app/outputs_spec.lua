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

    it("replaces what a link leads to, and not the link", function()
      process.run { "chmod", "600", folder:file "old" }
      lfs.link("old", folder:file "link", true)
      assert.equal(0, case.write("link").status)
      assert.equal("old", lfs.symlinkattributes(folder:file "link", "target"))
      assert.matches(case.start, folder:read "old")
      assert.equal("rw-------", permissions "old")
    end)

    it("makes the file that a link waits for", function()
      lfs.link("new", folder:file "link", true)
      assert.equal(0, case.write("link").status)
      assert.matches(case.start, folder:read "new")
    end)

    it("refuses a read-only file, and a link to itself", function()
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

it("'-' is no name for a file", function()
  for _, option in ipairs { "--record", "--screenshot" } do
    local ran = process.wits { "run", folder.path, "--headless", "--ticks", 1, option, "-" }
    assert.equal(2, ran.status)
    assert.matches("takes the name of a file", ran.err)
  end
end)
