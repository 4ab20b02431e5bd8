-- The targets that act on more than the build. Installing has a spec of its own.
local file = require "pl.file"
local folder = require "spec.support.folder"
local process = require "spec.support.process"

describe("make clean", function()
  it("removes build/, whatever the environment calls BUILD", function()
    local result =
      process.run { "make", "--dry-run", "clean", BUILD = "mine", MAKEFLAGS = "", MAKELEVEL = "0" }
    assert.equal("rm -f -r build\n", result.out)
  end)
end)

describe("make setup", function()
  local function set_up_without_rights(...)
    local commands <close> = folder {
      ["apt-get"] = "#!/bin/sh\nexit 100\n",
      ["dpkg-query"] = "#!/bin/sh\necho installed=build-essential\n",
      sudo = "#!/bin/sh\nexit 1\n",
    }
    assert.equal(0, process.run({ "chmod", "-R", "+x", commands.path }).status)
    local path = commands.path .. ":" .. os.getenv "PATH"
    return process.run { "make", "setup", PATH = path, MAKEFLAGS = "", MAKELEVEL = "0", ... }
  end

  it("says what an administrator has to install, if it cannot", function()
    local result = set_up_without_rights()
    assert.equal(2, result.status)
    assert.matches("\n  apt-get install --no-install-recommends pkg-config ", result.err, 1, true)
  end)

  it("comes before all that needs a compiler", function()
    local build <close> = folder {}
    local goals = { "all", "specs", "bench", "lint", "sanitize" }
    local result = set_up_without_rights(
      "--keep-going",
      "BUILD=" .. build.path,
      "CC=echo too early",
      "CXX=echo too early",
      table.unpack(goals)
    )
    assert.equal(2, result.status)
    assert.not_matches("too early", result.out)
  end)

  it("installs the packages that the manual lists, and no others", function()
    local listed, wanted = {}, { ["build-essential"] = true }
    local section = file.read("docs/installing.md"):match "## Packages(.-)\n## "
    local targets = { "lint", "bench", "cluster", "example", "test-love", "test-platforms" }
    local asked_for = set_up_without_rights(table.unpack(targets)).out:match "Installing (.-)\n"
    for row in section:gmatch "| `([^`]*)` |\n" do
      for name in row:gmatch "%S+" do
        listed[name] = true
      end
    end
    for name in asked_for:gmatch "%S+" do
      wanted[name] = true
    end
    assert.same(wanted, listed)
  end)
end)
