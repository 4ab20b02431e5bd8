local in_arena = require "spec.support.in_arena"
local jobs = require "wits.app.check.jobs"
local locations = require "wits.app.cli.locations"
local new_folder = require "spec.support.folder"
local process = require "spec.support.process"

local HEAD = 'local wits = require "wits"; local sense, m = wits.sense, wits.machine("m")\n'
local SPAWN = '\nreturn { setup = function(world) world:spawn { name = "ann", brain = m } end }'

-- The machine's source starts on line 2.
local function scene_with(source)
  return new_folder { ["main.lua"] = HEAD .. source .. (source:find "return {" and "" or SPAWN) }
end

-- Each finding of one run in this process, as "line severity: text".
local function check(source, seconds)
  local folder <close> = scene_with(source)
  local progress = jobs.open({ scene = folder.path, path = {}, set = {} }, seconds or 0.1)
  while not progress.over do
    progress = jobs.step()
  end
  local verdict, findings = jobs.verdict(), {}
  assert.same({}, verdict.faults)
  locations.sort(verdict.findings)
  for i, finding in ipairs(verdict.findings) do
    local line = assert(finding.where:match "^main.lua:(%d+)$")
    findings[i] = ("%s %s: %s"):format(line, finding.severity, finding.text)
  end
  return findings
end

-- The same from the command, which also reports faults and compares two processes.
local function run_check(source)
  local folder <close> = scene_with(source)
  local ran = process.wits { "check", folder.path, "--seconds", 0.1 }
  local findings, errors = {}, false
  for path, line, text in ran.out:gmatch "([^\n]-):(%d+): ([^\n]*)" do
    assert.equal(folder:file "main.lua", path)
    findings[#findings + 1], errors = line .. " " .. text, errors or text:find "^error"
  end
  assert.same({ errors and 1 or 0, "" }, { ran.status, ran.err })
  return findings
end

local function assert_finds(patterns, findings)
  assert.equal(#patterns, #findings, table.concat(findings, "\n"))
  for position, pattern in ipairs(patterns) do
    assert.matches("^" .. pattern, findings[position])
  end
end

describe("wits check", function()
  it("finds no errors in the scenes that come with wits", function()
    local scenes = require("pl.dir").getdirectories "scripts"
    assert.is_true(#scenes > 0)
    for _, scene in ipairs(scenes) do
      local ran = process.wits { "check", scene, "--seconds", 2 }
      assert.equal(0, ran.status, ran.out .. ran.err)
    end
  end)

  it("fails if it cannot write its findings", function()
    local ran = process.run { "sh", "-c", '"$WITS" check scripts/patrol --seconds 0 >/dev/full' }
    assert.equal(1, ran.status)
    assert.matches("cannot write the findings", ran.err)
  end)

  it("finds states that nothing leads to, and dead ends", function()
    local findings = run_check [[
      m:state("a", { on = { go = "end" } }) -- self:switch("island")
      m:state("end", { when = { { sense.after(1), to = "end" } } })
      m:state("island", { on = { row = "isle" } })
      m:state("isle", { on = { row = "island" } })
      m:state("inside", { parent = "isle" })
      m:state("gone", { enter = function(self) self:despawn() end }):add_transition("end", "x", {})
      m:add_transition("a", "die", "gone")]]
    assert_finds({
      "3 advice: state 'end' .* dead end",
      "4 error: state 'island' .* unreachable",
      "5 error: state 'isle' .* unreachable",
    }, findings)
  end)

  it("follows initial states, regions, history and edges from above", function()
    local findings = check [[
      m:state("idle", { on = { go = "deep", resume = "last" } })
      m:state("both", { parallel = true, on = { stop = "idle" } })
      m:state("left", { parent = "both" }):state("right", { parent = "both" })
      m:state("skipped", { parent = "left" })
      m:state("deep", { parent = "left" }):state("usual", { parent = "left" })
      m:state("last", { parent = "left", history = "deep", initial = "usual" })
      m:state("other", { parent = "right" })]]
    assert_finds({ "5 error: state 'skipped'" }, findings)
  end)

  it("allows for switch and for states to spawn in", function()
    local findings = check [[
      m:state("a", { act = function(self) if self.hurt then self:switch "b" end end })
      m:state("b", { on = { ok = "a" } }):state("c", { on = { ok = "a" } })
      m:state("d", { on = { ok = "a" } })
      return {
        update = function(world)
          if world.data.late then world:spawn { brain = m, state = "c" } end
        end,
        report = function(world) return { state = world.data.state } end,
      }]]
    assert_finds({ "4 error: state 'd'" }, findings)
  end)

  it("takes a state's own switch for an edge of its machine alone", function()
    local findings = check [[
      m:state("a", { act = function(self) if self.hurt then self:switch("b") end end })
      m:state("b", { act = function(self) if self.well then self:switch("aa") end end })
      m:state("c", { act = function(self) if self.hurt then self:switch("d") end end })
      m:state("d", { act = function(self) if self.well then self:switch("c") end end })
      local n = wits.machine("n"):state("a", { on = { e = {} }, act = function(self)
        local switch = self.world:find("switch")
        if switch then switch:despawn() end
      end })
      n:state("b")]]
    assert_finds({
      "3 advice: .* unknown state 'aa'",
      "4 error: state 'c'",
      "5 error: state 'd'",
      "10 error: state 'b' of machine 'n'",
    }, findings)
  end)

  it("allows for a spawn whose options are put together elsewhere", function()
    local findings = check [[
      m:state("a", { on = { e = "b" } }):state("b", { on = { e = "a" } })
      m:state("c", { on = { e = "a" } })
      local function add(world, options) options.brain = m world:spawn(options) end
      return { update = function(world) return world.late and add(world, { state = "c" }) end }]]
    assert_finds({}, findings)
  end)

  it("takes no interrupt for a way out, or for somewhere else to stay", function()
    local findings = check [[
      for i = 1, 2 do
        local n = wits.machine("n" .. i, { on = { hit = "stunned" } })
        n:state("a", { on = { e = i == 1 and "b" or nil } })
        if i == 1 then n:state("b") end
        n:state("stunned", { interrupt = true, on = { ok = i == 1 and { to = wits.back } or nil } })
      end
      m:state("only")]]
    assert_finds(
      { "5 advice: state 'b' .* dead end", "6 advice: state 'stunned' of machine 'n2'" },
      findings
    )
  end)

  it("says a thing once, however many machines one function has made", function()
    local findings = check [[
      m:state("only")
      local function new_brain() local n = wits.machine("n") n:state("a") n:state("b") return n end
      return { setup = function(world)
        for _ = 1, 3 do world:spawn { brain = new_brain() } end
      end }]]
    assert_finds({ "3 advice: state 'a'", "3 error: state 'b'" }, findings)
  end)

  it("only advises where a switch works its state out", function()
    local findings = run_check [[
      local MOODS = { sad = "b" }
      m:state("a", { act = function(self) if self.mood then self:switch(MOODS[self.mood]) end end })
      m:state("b", { on = { ok = "a" } })
      m:state("c", { on = { ok = "a" } })]]
    assert_finds({ "5 advice: state 'c' .* unless main.lua:3 does" }, findings)
  end)

  it("finds shadowed edges, and no others", function()
    local findings = check [[
      local function maybe() end
      m:state("a", { on = { e = { { to = "b" }, { to = "c", guard = maybe } } } })
      m:state("b", { when = { { sense.near("x", 9), to = "a" }, { sense.sees("x", 5) } } })
      m:state("c", { when = { { sense.after(1), to = "d" }, { sense.after(2), to = "a" } } })
      m:state("d", { on = { e = { { to = "b", guard = maybe }, { to = "c" } }, f = "a" }, when = {
        { sense.near("x", 2), to = "a" }, { sense.near("x", 5), to = "b" },
        { sense.near("y", 1), to = "c" }, { sense.no(sense.near("x", 9)), to = "a" },
        { sense.no(sense.near("x", 7)), to = "b" },
        { sense.after(1, 3), to = "a" }, { sense.after(2), to = "b" } } })]]
    assert_finds({
      "3 error: edge a %-> c %(e %[guard%]%) .* shadowed: a %-> b %(e%)",
      "4 error: edge b %(when sees.* shadowed",
      "5 error: edge c %-> a .* shadowed",
    }, findings)
  end)

  it("finds an agent that flaps, but not one that blinks by the clock", function()
    local source = [[
      m:state("a", { when = { { %s, to = "b" } } })
      m:state("b", { when = { { %s, to = "a" } } })]]
    local always, soon = "function() return true end", "sense.after(0.05)"
    assert_finds(
      { "3 advice: agent 1 'ann' flaps between 'a' and 'b'" },
      check(source:format(always, always), 1)
    )
    assert_finds({}, check(source:format(soon, soon), 1))
  end)

  it("finds flapping round three states, but not in a long quick series", function()
    local source = [[
      for i = 1, %d do
        m:state("s" .. i, { when = { { function() return true end, to = "s" .. i %% %d + 1 } } })
      end]]
    assert_finds({ "3 advice: .* between 's1', 's2' and 's3'" }, check(source:format(3, 3), 1))
    assert_finds({}, check(source:format(12, 12), 1))
  end)

  it("finds a fault in draw", function()
    local findings = run_check 'm:state("a") return { draw = function(_, g) g:circle("big") end }'
    assert_finds({ "2 error: fault: .*circle" }, findings)
  end)

  it("finds agents that stay blocked", function()
    local source = [[
      m:state("a", { enter = function(self) self:seek(9, 0) end })
      return { world = { bounds = { -1, -1, 1, 1 } }, setup = function(world)
        for _ = 1, 3 do world:spawn { brain = m, speed = 5 } end
        world:spawn { speed = 5 }:seek(0.2, 0)
      end }]]
    assert_finds({ "2 advice: agent 1 stays blocked in 'a' .*and 2 more" }, check(source, 5))
  end)

  it("reports each faulty line once, though the scene handles its faults", function()
    local findings = run_check [[
      m:state("a", { act = function(self) return self.missing.field end })
      return { world = { on_fault = function() end },
        setup = function(world) world:spawn { brain = m } world:spawn { brain = m } end,
        report = function() error("no report") end }]]
    assert_finds(
      { "2 error: fault: .*'missing'.*and 1 more", "5 error: fault: no report" },
      findings
    )
  end)

  -- It needs random addresses, which are turned off for Wine.
  it("finds the first tick and agent at which two processes differ #posix", function()
    local source = [[
      m:state("a", { act = function(self)
        if self.id ~= 2 or self.world:time() < 0.05 then return end
        -- The length of a list with holes changes at a rehash, and each process hashes its own way.
        local lengths = ""
        for trial = 1, 200 do
          local a, b = {}, {}
          local list = { 1, nil, nil, 4, [a] = 1, [b] = 1, [{}] = 1, [{}] = 1 }
          list[a], list[b] = nil, nil
          list[{}] = trial
          lengths = lengths .. #list
        end
        self.notes = { lengths = lengths }
      end })
      return { setup = function(world) for _ = 1, 3 do world:spawn { brain = m } end end }]]
    local findings = in_arena(run_check, source) -- a sanitizer's heap is alike in every process
    assert_finds({ "2 error: .* differ at tick %d, where agent #2: notes.lengths is" }, findings)
  end)

  it("says why a scene does not load", function()
    local folder <close> =
      new_folder { ["main.lua"] = HEAD .. 'm:state("a", { on = { e = "b" } }) return {}' }
    local ran = process.wits { "check", folder.path }
    assert.equal(1, ran.status)
    assert.matches("main.lua:2: unknown state 'b'", ran.err)
  end)
end)
