local explain = require "wits.app.timeline.explain"
local process = require "spec.support.process"
local support = require "spec.timeline.support"

local folder, session

local function write_spec(timeline, id)
  local spec = require "wits.app.workbench.write_spec"(timeline, id, folder.path)(math.huge)
  return spec.source, spec.refusal or not spec.failure
end

local THINKER = [[
local wits = require "wits"
local guard = wits.machine("guard", { think = 0.5 })
guard:state("watch", {
  on = { seen = { to = "chase", guard = function(self) return self.brave end } },
  when = { { wits.sense.after(60), to = "chase" } },
  reason = function(self)
    local player = self:nearest("player", 20)
    if player then return "seen", player end
  end,
})
guard:state("chase")
return guard
]]

local function lines_of(explanation)
  local lines = {}
  for i, row in ipairs(explanation) do
    lines[i] = ("  "):rep(row.depth) .. row.text .. (row.where and " @" .. row.where or "")
  end
  return table.concat(lines, "\n")
end

before_each(function() folder = support.scene() end)

after_each(function()
  session:__close()
  folder:remove()
end)

describe("explaining", function()
  it("shows the latest think's lines, queries and guards, and then the present tick", function()
    folder:write("guard.lua", THINKER)
    session = support.open(folder.path)
    session:advance(40)
    local before = support.hash(session)
    local think, present = table.unpack(explain(session.timeline, 2))
    assert.same({ 32, 40, before }, { think.tick, present.tick, support.hash(session) })
    local text = lines_of(think)
    for _, expected in ipairs {
      '\n  local player = self:nearest("player", 20) @guard.lua:7\n',
      '\n    nearest("player", 20) → player #1, 10\n',
      '\n  gives "seen", player #1\n',
      "not taken: its guard said no @guard.lua:4\n  watch: guard\n",
      "\n    gives no\n'seen' is refused by its guards",
    } do
      assert.matches(expected, text, 1, true)
    end
    assert.matches("its sense does not hold .*\n  after 60 s: 0.6667 s so far$", lines_of(present))
  end)

  it("shows what a sense found, and the lines of a coroutine", function()
    session = support.open(folder.path)
    support.approach(session)
    session.timeline:jump(12)
    local text = lines_of(explain(session.timeline, 2)[1])
    assert.matches('near "player" within 3 m: nobody', text, 1, true)
    assert.matches("watch: run goes on\n  beats = beats + 1 @guard.lua:9", text, 1, true)

    session.timeline:jump(200)
    session.timeline:jump(session.connection:request("agent_history", 2).history[1].tick)
    text = lines_of(explain(session.timeline, 2)[1])
    assert.matches("^watch → chase .*: taken .*within 3 m: player #1\n.*now in .chase.", text)
    assert.same({}, explain(session.timeline, 1))
  end)
end)

describe("a spec written from a moment", function()
  local function run(source)
    folder:write("moment_spec.lua", source)
    return process.wits { "test", folder:file("moment_spec.lua") }
  end

  it("passes, and fails once the scripts take the agent elsewhere", function()
    folder:edit("main.lua", "world.data.pointer = world:pointer()", "")
    session = support.open(folder.path, { seed = 4, set = { start = "11.5" } })
    session:advance(
      0,
      { { x = 1, y = 2, down = false }, { edit = "move", agent = 2, x = 1, y = 0 } }
    )
    support.approach(session)
    local source, passes = write_spec(session.timeline, 2)
    assert.matches('world:step(60)\n    world:press("left")', source, 1, true)
    assert.not_matches("world:[%w_]*point", source)
    assert.same({ true, 0 }, { passes, run(source).status })

    folder:edit("guard.lua", '"player", 3', '"player", 0.1')
    assert(session.timeline:reload())
    assert.equal(1, run(source).status)
    assert.is_false((select(2, write_spec(session.timeline, 2))))
  end)

  it("has the viewer's edits in the public API, and typed Lua only as a comment", function()
    folder:edit("main.lua", "beats = 0 } }", "beats = 0, ['a b'] = {} } } world:spawn { y = 9 }")
    folder:edit("guard.lua", "when =", 'on = { hum = {}, ["警报"] = "chase" }, when =')
    session = support.open(folder.path)
    session:advance(5, {
      { edit = "move", agent = 3, x = 1e9, y = 2 },
      { edit = "move", agent = 77, x = 0, y = 0 },
      { edit = "set", agent = 2, root = "fields", path = { "a b", "end" }, code = " 'x' " },
      { edit = "set", agent = 2, root = "body", path = { "speed" }, code = "2.5" },
      { edit = "set", agent = 2, root = "body", path = { "speed" }, code = "'fast'" },
      { edit = "set", root = "params", path = { "start" }, code = "false" },
      { edit = "fire", agent = 2, event = "hum", code = "" },
      { edit = "console", code = "x = 1\ros.exit(3)\nos.exit(3)" },
      { edit = "set", root = "data", path = { "x" }, code = "'' .. os.exit(3) .. ''" },
    })
    session:advance(1, { { edit = "fire", agent = 2, event = "警报", code = "{ 1, 2 }" } })
    local source, passes = write_spec(session.timeline, 2)
    assert.matches(
      [[
    with_id(world, 3):set { x = 1000000.0, y = 2 }
    world:find("guard")["a b"]["end"] = "x"
    world:find("guard"):set { speed = 2.5 }
    world.params.start = false
    world:find("guard"):fire("hum")
    -- Left out]],
      source,
      1,
      true
    )
    assert.not_matches("wits%.run", source)
    assert.is_false(passes)
    assert.matches("0 successes / 1 failure / 0 errors", run(source).out)

    session.timeline:jump(5)
    source, passes = write_spec(session.timeline, 2)
    assert.same({ true, 0 }, { passes, run(source).status })
  end)

  it("is refused, with the reason, while the saved scripts do not load", function()
    session = support.open(folder.path)
    folder:edit("guard.lua", "return guard", "return return")
    local source, reason = write_spec(session.timeline, 2)
    assert.is_nil(source)
    assert.matches("saved scripts to run: .*guard.lua:%d+:", reason)
  end)

  it("keeps the scene's names as data", function()
    local name = ("%q"):format('"))]]\nos.exit(3) --%s\xFF警卫')
    folder:edit("guard.lua", '"watch"', name)
    folder:edit("main.lua", 'name = "guard"', "name = " .. name)
    session = support.open(folder.path)
    session:advance(5)
    assert.matches("1 success", run((write_spec(session.timeline, 2))).out)
    assert.is_nil((write_spec(session.timeline, 1)))
  end)
end)
