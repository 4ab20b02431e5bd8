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
end)
