local dkjson = require "dkjson"
local file = require "pl.file"
local folder = require "spec.support.folder"
local lfs = require "lfs"
local literal = require "wits.literal"
local process = require "spec.support.process"

local VAULT = file.read("docs/exploring.md"):match "```lua\n(%-%- vault.lua.-)```"

-- Without an arena there are no snapshots, and each line of play would load the scene again.
local function explore(project, scene, ...)
  local words = { WITS_MALLOC = "0", "explore", scene, "--json", ... }
  local result = process.wits(words, project.path)
  return assert(dkjson.decode(result.out), result.err), result.status
end

describe("wits explore", function()
  it("writes a short recording of a fault, and a spec that passes once it is mended", function()
    local project = folder { ["vault.lua"] = VAULT }
    local found, status = explore(project, "vault.lua", "--ticks", 50000, "--jobs", 1)
    assert.equal(1, status)
    assert.same({ "down", "e", "left", "right", "up" }, found.keys)
    assert.same({ "player" }, found.players)
    assert.matches("^\137PNG", project:read(found.picture))
    assert.equal(1, #found.faults)
    local fault = found.faults[1]
    assert.equal("the alarms never number below zero", fault.name)
    assert.is_true(fault.presses <= 4 and fault.ticks < 200)

    local replay = process.wits({ "replay", fault.recording, "--headless" }, project.path)
    assert.matches(fault.message, replay.err, 1, true)
    assert.matches(fault.message, process.wits({ "test", fault.spec }, project.path).out, 1, true)
    project:edit("vault.lua", "world.data.alarms - 1", "0")
    assert.equal(0, process.wits({ "test", fault.spec }, project.path).status)
  end)

  it("finds the same with any number of jobs, and replaces no file", function()
    local project = folder {
      ["main.lua"] = [[return {
        setup = function(world) world.data.lit = 0 end,
        update = function(world)
          local data = world.data
          if data.lit < 3 and world:key_pressed(("xyz"):sub(data.lit + 1, data.lit + 1)) then
            data.lit = data.lit + 1
          end
          assert(not (data.lit == 3 and world:key_down "a" and world:key_down "b"), "a chord")
        end,
      }]],
    }
    local one = explore(project, ".", "--ticks", 10000, "--jobs", 1)
    local three = explore(project, ".", "--ticks", 10000, "--jobs", 3)
    local first, second = one.faults[1], three.faults[1]
    assert.equal(5, first.presses)
    assert.equal(first.spec:gsub("_spec", "-2_spec"), second.spec)
    assert.equal(project:read(first.spec), project:read(second.spec))
    second.spec, second.recording = first.spec, first.recording
    assert.same(one, three)
  end)

  it("varies the seed of a scene with no input, and reports each cause once", function()
    local project = folder {
      ["main.lua"] = [[return {
        world = { on_fault = function() end },
        setup = function(world)
          world.data.n = world:random(3)
          assert(world.data.n ~= 1, "in setup")
        end,
        update = function(world)
          if world:ticks() == 9 then world:finish() end
          if world.data.n == 3 then error("late, by " .. world:random(1000)) end
        end,
      }]],
    }
    local found = explore(project, ".", "--ticks", 1500, "--seeds", "1..9", "--jobs", 1)
    assert.equal(2, #found.faults)
    assert.is_nil(found.picture)
    assert.matches("0 successes", process.wits({ "test", "findings" }, project.path).out)
  end)

  it("clicks on agents, waits, and says what it did not reach", function()
    local project = folder {
      ["main.lua"] = [[
        local lamp = require("wits").machine "lamp"
        lamp:state("off", { on = { click = "on" } })
        lamp:state("on", { on = { smash = "broken" } })
        lamp:state "broken"
        return {
          world = { bounds = { 0, 0, 900, 900 } },
          sometimes = {
            ["it burns for a minute"] = function(world)
              local agent = world:find "lamp"
              return agent:state() == "on" and agent:time_in_state() > 60
            end,
            never = function() return false end,
          },
          setup = function(world) world:spawn { name = "lamp", brain = lamp, x = 700, y = 80 } end,
          update = function(world)
            local x, y, down = world:pointer()
            if down and world:find("lamp"):distance(x, y) < 1 then world:broadcast "click" end
          end,
        }]],
    }
    local found, status = explore(project, ".", "--ticks", 24000, "--jobs", 1)
    assert.equal(1, status)
    assert.same({}, found.faults)
    assert.same({ true, 1 }, { found.sometimes[1].reached, found.sometimes[1].presses })
    assert.same({ name = "never", reached = false }, found.sometimes[2])
    assert.same(
      { "on -> broken (smash)", "broken" },
      { found.unreached[1].text, found.unreached[2].text }
    )
  end)

  it("takes the pointer away, in the recording and in the spec", function()
    local project = folder {
      ["场 景.lua"] = [[return {
        update = function(world)
          local x = world:pointer()
          assert(x or not world.data.had, "the pointer has gone")
          world.data.had = x ~= nil
        end,
      }]],
    }
    local found = explore(project, "场 景.lua", "--ticks", 9000, "--jobs", 1, "--out", "发 现")
    local fault = found.faults[1]
    assert.equal(2, fault.presses)
    assert.matches("^wits recording 2", project:read(fault.recording))
    local replay = process.wits({ "replay", fault.recording, "--headless" }, project.path)
    assert.matches("the pointer has gone", replay.err)
    assert.matches("the pointer has gone", process.wits({ "test", fault.spec }, project.path).out)
  end)

  it("names files after a property in any script, with nothing that Windows refuses", function()
    local names = {
      ["警报不会少于零"] = "警报不会少于零",
      ['门：<开> "A/B" 吗?\xFF.'] = "门-开-a-b-吗",
      [("长"):rep(200)] = ("长"):rep(41),
    }
    local fields, expected, written = {}, {}, {}
    for name, slug in pairs(names) do
      table.insert(fields, ("[%s] = function() return false end"):format(literal.of(name)))
      expected[("findings/always-%s-seed-1_spec.lua"):format(slug)] = true
    end
    local project =
      folder { ["main.lua"] = ("return { always = { %s } }"):format(table.concat(fields, ", ")) }
    for _, fault in ipairs(explore(project, ".", "--ticks", 1, "--jobs", 1).faults) do
      written[fault.spec] = project:read(fault.spec) ~= nil
    end
    assert.same(expected, written)
  end)

  it("gives no advice on followers that jostle round the player", function()
    local project = folder {
      ["main.lua"] = [[return {
        setup = function(world)
          local player = world:spawn { name = "player" }
          for i = 1, 12 do
            world:spawn { x = i / 2, y = i % 3, speed = 6, avoid = "push" }:seek(player)
          end
        end,
        update = function(world) world:find("player"):move(world:arrows()) end,
      }]],
    }
    assert.same({}, explore(project, ".", "--ticks", 3000, "--jobs", 1).advice)
  end)

  it("refuses a property that changes a field", function()
    local project = folder {
      ["main.lua"] = "return { sometimes = { a = function(world) world.data.n = 1 end } }",
    }
    local result = process.wits({ "explore", ".", "--jobs", 1 }, project.path)
    assert.equal(1, result.status)
    assert.matches("main.lua:1: sometimes 'a' must not change the world", result.err)
    result = process.wits({ "check", ".", "--seconds", 0 }, project.path)
    assert.matches("main.lua:1: error: sometimes 'a' must not change the world", result.out)
  end)

  it("has check try the properties again at the end of its run", function()
    local project = folder {
      ["main.lua"] = "return { novelty = function(w) w.data.late = w:ticks() > 5 or nil end }",
    }
    local result = process.wits({ "check", ".", "--seconds", 1 }, project.path)
    assert.matches("novelty must not change the world", result.out)
  end)

  it("names a property that first changes a field during play", function()
    local LATE =
      "function(world) if world:ticks() >= 80 then world.data.seen = true end return 1 end"
    for title, field in pairs {
      ["always 'a'"] = "always = { a = " .. LATE .. " }",
      novelty = "novelty = " .. LATE,
    } do
      local project = folder { ["main.lua"] = "return { " .. field .. " }" }
      local result = process.wits({ "explore", ".", "--ticks", 200, "--jobs", 1 }, project.path)
      assert.equal(1, result.status)
      local complaint = " must not change the world, but after it .*seen is true.* %(tick 80%)"
      assert.matches("main.lua:1: " .. title .. complaint, result.err)
    end
  end)

  it("names a property that changes a field only where the player has walked", function()
    local project = folder {
      ["main.lua"] = [[return {
        novelty = function(world)
          if world:find("player"):position() > 5 then world.data.east = true end
        end,
        setup = function(world) world:spawn { name = "player", speed = 4 } end,
        update = function(world) world:find("player"):move(world:arrows()) end,
      }]],
    }
    local words = { WITS_MALLOC = "0", "explore", ".", "--ticks", 50000, "--jobs", 1 }
    local result = process.wits(words, project.path)
    assert.matches("novelty must not change the world", result.err)
    assert.not_matches("Found no fault", result.out)
  end)

  it("writes no spec for an error in a sometimes, since it would pass", function()
    local project =
      folder { ["main.lua"] = 'return { sometimes = { a = function() error "oops" end } }' }
    local fault = explore(project, ".", "--ticks", 1, "--jobs", 1).faults[1]
    assert.matches("oops", fault.message)
    assert.is_string(fault.recording)
    assert.is_nil(fault.spec)
  end)

  it("stops with the place of a mistake in novelty", function()
    for body, problem in pairs {
      ["return world.data.keys + 1"] = "attempt to perform arithmetic",
      ["return { print }"] = "it must return a number",
    } do
      local project =
        folder { ["main.lua"] = ("return { novelty = function(world) %s end }"):format(body) }
      local result = process.wits({ "explore", ".", "--ticks", 200, "--jobs", 1 }, project.path)
      assert.equal(1, result.status)
      assert.matches("main.lua:1: " .. problem .. ".*%(in novelty, tick %d+%)", result.err)
      assert.equal("", result.out)
    end
  end)

  it("begins with the scene's own seed", function()
    local project = folder {
      ["main.lua"] = 'return { world = { seed = 77 }, update = function() error "at once" end }',
    }
    assert.equal(77, explore(project, ".", "--ticks", 100, "--jobs", 1).faults[1].seed)
  end)

  it("still reports a finding whose files cannot be written", function()
    local project = folder { ["main.lua"] = 'return { update = function() error "at once" end }' }
    local script = '(ulimit -f 0; "$WITS" explore . --ticks 100 --jobs 1; echo $?) 2>&1 | cat'
    local result = process.run { "env", "-C", project.path, "sh", "-c", script }
    assert.matches("fault: [^\n]*main.lua:1: at once.*cannot record.*\n1\n$", result.out)
  end)

  it("learns all four arrows in a scene that also asks about some by name", function()
    local project = folder {
      ["main.lua"] = [[return {
        update = function(world)
          world.data.sliding = world:key_down "down" or world:key_down "left"
          world:arrows()
        end,
      }]],
    }
    local found = explore(project, ".", "--ticks", 100, "--jobs", 1)
    assert.same({ "down", "left", "right", "up" }, found.keys)
  end)

  it("reports at Ctrl-C, and says that finding nothing proves nothing", function()
    local project = folder { ["main.lua"] = "return {}" }
    local search <close> = process.start_wits({ "explore", ".", "--jobs", 1 }, project.path)
    search:wait_until(function() return lfs.attributes(project:file "findings") end, "its folder")
    local result = search:stop "INT"
    assert.equal(130, result.status)
    assert.matches("proves nothing", result.out)
  end)
end)
