local new_folder = require "spec.support.folder"
local process = require "spec.support.process"

local SCENE = [[
local cat = require("wits").machine("cat")
cat:state("nap", { stay = function() end,
  act = function() end })
return { setup = function(world) world:spawn { brain = cat } world:spawn { brain = cat } end }
]]

describe("wits run --profile", function()
  it("gives phases and callbacks on standard error, and changes no result", function()
    local folder <close> = new_folder { ["main.lua"] = SCENE }
    local path = folder.path
    local function run(...) return process.wits { "run", path, "--headless", "--json", ... } end
    local ran = run("--ticks", 30, "--profile")
    assert.same({ 0, run("--ticks", 30).out }, { ran.status, ran.out })
    assert.matches("Profile of 30 ticks.*\nupdate .*\nbrains .*\npaths .*\nmotion ", ran.err)
    assert.matches(" 99th +worst.*\nat tick +%d+ +%d+", ran.err)
    assert.matches("\ncat +nap +stay [^\n]* 60 [^\n]* main.lua:2\n", ran.err)
    assert.matches("\ncat +nap +act [^\n]* 60 [^\n]* main.lua:3\n", ran.err)
    assert.equal("Profile of 0 ticks\n", run("--ticks", 0, "--profile").err)
  end)

  it("names a tree's actions, with one row for an action that is in two places", function()
    local script = [[
      local wits = require "wits"
      local tree = wits.tree
      local function idle() end
      local lick = tree.action("lick", idle)
      local chores = tree.sequence { lick, tree.action("yawn", idle), lick, tree.action(idle) }
      local cat = wits.machine("cat")
      cat:state("nap", { tree = tree.utility { { score = function() return 1 end, chores } } })
      return { setup = function(world) world:spawn { brain = cat } end }]]
    local folder <close> = new_folder { ["main.lua"] = script }
    local ran = process.wits { "run", folder.path, "--headless", "--ticks", 30, "--profile" }
    local calls = {}
    for name, count in ran.err:gmatch "\ncat +nap +(%a[%a ]-)  [^%%]*%% +(%d+)" do
      calls[name] = tonumber(count)
    end
    assert.same({
      ["tree action lick"] = 60,
      ["tree action yawn"] = 30,
      ["tree action idle"] = 30,
      ["score for lick"] = 30,
    }, calls)
  end)
end)
