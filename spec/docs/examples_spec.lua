-- Every example in the manual runs. Blocks that need files or variables get them from `pages`.
local Reader = require "spec.docs.reader"
local canvas = require "wits.debug.canvas"
local file = require "pl.file"
local fixtures = require "spec.docs.fixtures"
local lfs = require "lfs"
local markdown = require "spec.docs.markdown"
local path = require "pl.path"
local wits = require "wits"
require "wits.assert"

local ROUTE = { { 0, 0 }, { 10, 0 } }

local function patrol() return wits.load "scripts/patrol" end

local function first_guard(page)
  local brain = Reader.lua(page:take 'guard:state("patrol"', {}, "return guard")
  local world = wits.world()
  local guard = world:spawn { brain = brain, data = { route = ROUTE } }
  local player = world:spawn { tags = { "player" }, x = 3 }
  world:run(0.5)
  assert.same({ "seek", player }, { guard:order() })
  player:set { x = 20 }
  world:step()
  assert.took(guard, "chase", "patrol")
end

local function link(page, name)
  lfs.mkdir(page.folder:file(path.dirname(name)))
  assert(lfs.link(path.abspath(name), page.folder:file(name), true))
end

local pages = { README = first_guard, tutorial = require "spec.docs.tutorial" }

function pages.machines(page)
  first_guard(page)
  local brain = Reader.lua(page:take "sentry", {}, "return sentry")
  local world = wits.world()
  local sentry = world:spawn { brain = brain, data = { eyesight = 4 } }
  local player = world:spawn { tags = { "player" }, x = 3 }
  world:run(1)
  player:despawn()
  world:run(3)
  assert.took(sentry, "alarm", "watch")
end

local function worlds(page)
  local world, wolf, distance = Reader.lua(page:take "wolf", {}, "return world, wolf, distance")
  assert.equal(5, distance)
  wolf.hp, world:agents("sheep")[1].hp = 5, 9
  local lamb = world:spawn { tags = { "sheep" }, x = 8, y = 12, data = { hp = 1 } }
  assert.equal(lamb, Reader.lua(page:take "is_weaker", { wolf = wolf }, "return prey"))
end

function pages.movement(page)
  local world = patrol()
  local guard = Reader.lua(page:take "guard:follow", { world = world }, "return guard")
  world:run(1)
  assert.is_true(guard:position() > 2)
end

function pages.scenes(page)
  worlds(page)
  page.folder:write("main.lua", page:take("params").text)
  page.folder:write("guard.lua", 'return require("wits").machine("guard"):state("idle")')
  page.folder:write("yard.tmx", fixtures.map)
  assert.same({ agents = 3 }, wits.load(page.folder.path):report())
  page.folder:write("main.lua", page:take("overdrawn").text)
  local world = wits.load(page.folder.path)
  world.data.gold = -1
  assert.error_matches(function() world:step() end, "never overdrawn.*it holds %-1")
end

function pages.levels(page)
  page.folder:write("main.lua", page:take("castle.tmx").text)
  page.folder:write("castle.tmx", fixtures.map)
  local world = wits.load(page.folder.path)
  world:run(1)
  assert.within(world:agents()[1], { 3.5, 1.5 }, 0.1)
  page.folder:write("main.lua", page:take("terrain = {").text)
  assert.equal("gate", wits.load(page.folder.path):terrain_at(2, 1))
end

function pages.reload(page)
  assert.is_true(Reader.lua(page:take "world:reload", { world = patrol() }, "return ok"))
  local before = 'local guard = require("wits").machine("guard")\n'
  local after = "return { setup = function(world) world:spawn { brain = guard } end }"
  page.folder:write("main.lua", before .. page:take("config").text .. after)
  page.folder:write("config.lua", "return { speed = 1, range = 1 }")
  local world = wits.load(page.folder.path)
  page.folder:edit("config.lua", "range = 1", "range = 2")
  assert.not_matches("restarted", select(2, world:reload()))
  page.folder:edit("config.lua", "speed = 1", "speed = 2")
  assert.matches("restarted in chase", select(2, world:reload()))
end

local function drawing(page)
  local draw, world = Reader.lua(page:take "g:circle", {}, "return draw"), patrol()
  world:find("guard").hp = 3
  local drawn = canvas.record(function(g) draw(world, g) end)
  assert.same({ "3", "0 s" }, { drawn.texts[1].text, drawn.hud[1].text })
end

function pages.window(page)
  drawing(page)
  local world = wits.load "scripts/stealth"
  local guard = world:agents("guard")[1]
  Reader.lua(page:take "self:nearest", { world = world, self = guard })
  assert.equal(5, guard:get "speed")
end

function pages.exploring(page)
  local vault = wits.load(page.folder:write("vault.lua", page:take("-- vault.lua").text))
  vault:step()
  assert.equal(1, vault.data.alarms)
  assert.equal(4, Reader.lua(page:take "novelty", {}).novelty { data = { pressure = 0.45 } })
end

function pages.sweeps(page)
  local merge = page:take "cat shard-"
  page:shell(page:take "#SBATCH", { SLURM_CPUS_PER_TASK = 1, SLURM_ARRAY_TASK_ID = 1 })
  page:shell(merge)
end

pages["spec/bench/README"] = function(page)
  local harness = {
    run_scene = function(name)
      assert.is_true(path.isfile(("spec/bench/%s_scene.lua"):format(name)))
      return { median = 1 }
    end,
    time = tostring,
  }
  local report = spy.new(function() end)
  Reader.lua(page:take "harness", { require = function() return harness end })(report)
  assert.spy(report).was.called(1)
end

pages["growing-a-brain"] = function(page)
  local common = page:take("local SEES").text
  page.folder:write("main.lua", page:take("setup").text)
  for _, form in ipairs { "flat", "statechart", "tree" } do
    page.folder:write("guard.lua", common .. page:take("return guard").text)
    local world = wits.load(page.folder.path)
    local guard, player = world:find "guard", world:find "player"
    local function expect(order, seconds, player_x)
      player:set { x = player_x }
      world:run(seconds)
      assert.equal(order, guard:order(), form)
    end
    expect("follow", 1, 50)
    expect("seek", 1, 5)
    expect("wander", 1, 50)
    expect("seek", 0.5, 5)
    expect("wander", 2.8, 50)
    expect("follow", 0.6, 50)
    world:press "space"
    expect("stop", 4.9, 5)
    expect("follow", 0.5, 50)
    if form ~= "flat" then
      guard:fire "stun"
      expect("stop", 1.9, 50)
      expect("follow", 0.2, 50)
    end
  end
end

local function finding_a_bug(page)
  assert.is_true(Reader.quotes(page:take "watchman", "scripts/patrol/main.lua"))
  local fix = page:take("quarry:exists()").text
  page.folder:edit("buggy/guard.lua", fix:gsub(" or ", " and "), fix)
  assert.equal(file.read "scripts/patrol/guard.lua", page.folder:read "buggy/guard.lua")
  local spec = page:take "it("
  page.folder:write("buggy/giving_up_spec.lua", spec.text)
  local output, status = page:start(spec, "wits test buggy --min 100")
  assert.equal(0, status, output)
end

function pages.testing(page)
  page.folder:write("spec/guard_spec.lua", page:take("-- spec/guard_spec.lua").text)
  page.folder:write("door/main.lua", fixtures.door)
  page:console(page:take "wits check door")
  link(page, "spec/patrol_spec.lua")
  finding_a_bug(page)
end

describe("the examples run in", function()
  for _, name in ipairs(markdown.paths()) do
    it(name, function()
      local page <close> = Reader.open(name)
      local set_up = pages[name:gsub("^docs/", ""):match "(.*)%.md$"]
      if set_up then set_up(page) end
      page:finish()
    end)
  end
end)
