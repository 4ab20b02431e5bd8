-- `make install` of the build that runs these specs. .ci/install.sh goes on from a source archive.
local folder = require "spec.support.folder"
local lfs = require "lfs"
local process = require "spec.support.process"
local wits = require "wits"

local BUILD = require("pl.path").relpath(os.getenv("WITS"):match "^(.*)/")

local function output_of(words)
  local result = process.run(words)
  assert.equal(0, result.status, result.out .. result.err)
  return result.out, result.err
end

local function make(...)
  return output_of {
    "make",
    "--assume-old=all",
    "BUILD=" .. BUILD,
    MAKEFLAGS = "",
    MAKELEVEL = "0",
    ...,
  }
end

local function contents(path)
  return (output_of { "sh", "-c", 'cd "$0" && find . -mindepth 1 | LC_ALL=C sort', path })
end

describe("an installation, staged and moved,", function()
  local stage, prefix

  lazy_setup(function()
    stage = folder()
    make("install", "DESTDIR=" .. stage.path, [[PREFIX=/o'pt/my "wits"/]], "LIBDIR=lib64")
    prefix = stage:file "守卫 here"
    assert(os.rename(stage:file [[o'pt/my "wits"]], prefix))
  end)
  lazy_teardown(function() stage:remove() end)

  it("finds its own Lua files, through a link too", function()
    assert(lfs.link(prefix .. "/bin/wits", stage:file "link", true))
    output_of { stage:file "link", "new", stage:file "yard" }
    local library = ('"%s/share/lua/5.4/wits/types"'):format(prefix)
    assert.matches(library, stage:read "yard/.luarc.json", 1, true)
  end)

  it("has example scenes that run", function()
    for scene in lfs.dir "scripts" do
      local path = ("%s/share/wits/scripts/%s"):format(prefix, scene)
      if scene:find "^%w" then
        output_of { prefix .. "/bin/wits", "run", path, "--headless", "--ticks", 1 }
      end
    end
  end)

  it("gives pkg-config the version, and the paths that it was made for", function()
    local script = [[pkg-config --modversion wits
      eval "printf '%s\n' $(pkg-config --cflags --libs wits)"]]
    assert.equal(
      wits.version .. '\n-I/o\'pt/my "wits"/include\n-L/o\'pt/my "wits"/lib64\n-lwits\n',
      (output_of { "sh", "-c", script, PKG_CONFIG_PATH = prefix .. "/lib64/pkgconfig" })
    )
  end)

  it("has a man page with every command, and every flag that is ours", function()
    local page = stage:read("守卫 here/share/man/man1/wits.1"):gsub("\\%-", "-")
    local commands = process.wits({ "--help" }).out:match "Commands:(.*)"
    assert.matches("\n   run ", commands)
    for command in commands:gmatch "\n   (%l+)" do
      local section = page:match("\n%.SS wits " .. command .. "(.-)\n%.S[SH] ")
      local help = process.wits({ command, "--help" }).out
      for flag in (help:match "Added by wits:.*" or help):gmatch "\n +(%-%-[%l-]+)" do
        assert.matches(flag .. "\\fR", section, 1, true)
      end
    end
  end)

  it("is uninstalled where it now is", function()
    make("uninstall", "DESTDIR=" .. prefix, "PREFIX=/")
    assert.equal("", contents(prefix))
    assert.matches("wits is not installed in", make("uninstall", "DESTDIR=" .. prefix, "PREFIX=/"))
  end)
end)

it("replaces an older installation, and removes nothing that is not its own", function()
  local stage <close> = folder {
    ["usr/lib/libwits-mine.so"] = "",
    ["usr/share/wits/old.lua"] = "",
    ["usr/share/wits/installed.txt"] = "share/wits/installed.txt\nshare/wits/old.lua\n",
  }
  assert(lfs.mkdir(stage:file "usr/bin"))
  make("install", "DESTDIR=" .. stage.path, "PREFIX=/usr", "LIBDIR=/elsewhere")
  assert.equal("link", lfs.symlinkattributes(stage:file "elsewhere/libwits.so", "mode"))
  stage:write("usr/share/wits/scripts/mine.lua", "")
  make("uninstall", "DESTDIR=" .. stage.path, "PREFIX=/usr")
  local left = "./usr ./usr/bin ./usr/lib ./usr/lib/libwits-mine.so ./usr/share ./usr/share/wits "
    .. "./usr/share/wits/scripts ./usr/share/wits/scripts/mine.lua "
  assert.equal(left, (contents(stage.path):gsub("\n", " ")))
end)
