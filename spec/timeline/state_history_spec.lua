local new_folder = require "spec.support.folder"
local StateHistory = require "wits.app.timeline.state_history"
local support = require "spec.timeline.support"

it("a state history has every transition, even those that the agent has forgotten", function()
  local folder <close> = new_folder {
    ["main.lua"] = [[
        local wits = require "wits"
        local lamp = wits.machine("lamp")
        lamp:state("on", { when = { { wits.sense.after(2 / 60), to = "off" } } })
        lamp:state("off", { when = { { wits.sense.after(2 / 60), to = "on" } } })
        return { setup = function(world) world:spawn { brain = lamp } end }]],
  }
  local session <close> = support.open(folder.path)
  session:advance(600)
  local history = StateHistory.new(session.timeline:log(), 1)
  for _ = 1, 600 do
    history:update(session.timeline)
  end
  assert.same({ 301, 600 }, { #history.spans, session.connection.status.steps })
  for i, span in ipairs(history.spans) do
    assert.same({ step = 2 * (i - 1), state = i % 2 == 1 and "on" or "off" }, span)
  end
end)

it("a state history has every tree action, and the interrupts that suspend them", function()
  local folder <close> = new_folder {
    ["main.lua"] = [[
        local wits = require "wits"
        local tree, after = wits.tree, wits.sense.after
        local function step(name) return tree.action(name, function(self) self:wait(3 / 60) end) end
        local legs = wits.machine("legs")
        legs:state("walk", {
          on = { trip = "fallen" },
          tree = tree.loop(tree.sequence { step "left", step "right" }),
        })
        legs:state("fallen", { interrupt = true, when = { { after(0.1), to = wits.back } } })
        return {
          setup = function(world) world:spawn { name = "ann", brain = legs } end,
          update = function(world)
            if world:ticks() % 50 == 20 then world:find("ann"):fire("trip") end
          end,
        }]],
  }
  local session <close> = support.open(folder.path)
  local expected = {}
  for step = 0, 400 do
    local _, label = session.connection:request("labels", { selected = 1 })
    if label.text ~= (expected[#expected] or {}).state then
      table.insert(expected, { step = step, state = label.text })
    end
    session:advance(step < 400 and 1 or 0)
  end
  local history = StateHistory.new(session.timeline:log(), 1)
  for _ = 1, 400 do
    history:update(session.timeline)
  end
  assert.is_true(#expected > 100)
  assert.same(expected, history.spans)
end)

it(
  "a state history has the first of the actions that run at once, however often it looks",
  function()
    local folder <close> = new_folder {
      ["main.lua"] = [[
        local wits = require "wits"
        local tree = wits.tree
        local function again(name, seconds)
          return tree.loop(tree.action(name, function(self) self:wait(seconds) end))
        end
        local body = wits.machine("body")
        body:state("alive", { parallel = true })
        body:state("legs", { parent = "alive", tree = again("walk", 0.5) })
        body:state("arms", { parent = "alive", tree = again("wave", 0.2) })
        return { setup = function(world) world:spawn { brain = body } end }]],
    }
    local session <close> = support.open(folder.path)
    session:advance(100)
    local history = StateHistory.new(session.timeline:log(), 1)
    for _ = 1, 100 do
      history:update(session.timeline)
    end
    assert.same({ { step = 1, state = "walk" } }, { table.unpack(history.spans, 2) })
  end
)
