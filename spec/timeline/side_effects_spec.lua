-- Nothing that a replay leaves out, or could not repeat, may change a run.
local new_folder = require "spec.support.folder"
local process = require "spec.support.process"
local support = require "spec.timeline.support"

local MAIN = [[
local brain = require("wits").machine("brain")
brain:state("idle", { on = { go = "stuck" }, enter = function(self) end })
brain:state("stuck", { enter = function(self) self.half = true while true do end end })
return {
  setup = function(world) world:spawn { name = "guard", brain = brain }.stock = { 2, 1 } end,
  %s
}]]
local SORTS = " = function(world) table.sort(world:find('guard').stock) end"

local function scene(callback) return new_folder { ["main.lua"] = MAIN:format(callback or "") } end

for _, callback in ipairs { "draw", "report" } do
  it(("check names a field that %s changes"):format(callback), function()
    local folder <close> = scene(callback .. SORTS)
    local ran = process.wits { "check", folder.path, "--seconds", "0.1" }
    local expected = "main.lua:6: error: fault: %s must not change the world, but after it "
      .. "guard #1: stock[1] is 1, not 2"
    assert.matches(expected:format(callback), ran.out, 1, true)
  end)
end

it("a draw that changes a field is undone, and is a fault", function()
  local folder <close> = scene("draw" .. SORTS)
  local session <close> = support.open(folder.path)
  session:advance(10)
  local hash = session.connection:request("hash")
  session:picture { blend = 1, routes = false }
  assert.matches("^main.lua:6: draw must not .*stock%[1%]", session.connection.faults[1].message)
  assert.equal(hash, session.connection:request("hash"))
end)

it("a run whose report changes a field matches its recording", function()
  local folder <close> = scene("report" .. SORTS)
  local file = folder.path .. "/run.wits"
  local ran =
    process.wits { "run", folder.path, "--headless", "--ticks=5", "--json", "--record", file }
  local replayed = process.wits { "replay", file, "--headless", "--json" }
  assert.same({ ran.out, "" }, { replayed.out, replayed.err })
end)

it("an edit or a reload that overruns changes nothing", function()
  local folder <close> = scene()
  local session <close> = support.open(folder.path, { limits = { seconds = 0.05 } })
  session:advance(10)
  local hash, entries = session.connection:request("hash"), #session.timeline:log().entries
  session:advance(0, { { edit = "console", code = "world.data.half = 1 while true do end" } })
  session:advance(0, { { edit = "fire", agent = 1, event = "go" } })
  folder:edit(
    "main.lua",
    "function(self) end",
    "function(self) self.half = 1 while true do end end"
  )
  assert.matches("^main.lua:2: script ran too long", select(2, session.timeline:reload()).message)
  assert.same({ hash, entries, {} }, {
    session.connection:request("hash"),
    #session.timeline:log().entries,
    session.connection.faults,
  })
end)
