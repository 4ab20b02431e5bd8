local new_folder = require "spec.support.folder"
local process = require "spec.support.process"

local HEAD = [[
local wits = require "wits"
local sense, tree, brains = wits.sense, wits.tree, {}
local function lasting(name, seconds)
  return tree.action(name, function(self) self:wait(seconds) end)
end
local function brain(state, root, options)
  local machine = wits.machine(state, { think = 0.1 })
  machine:state(state, { tree = root, when = options and options.when })
  brains[#brains + 1] = machine
end
local function interrupted(action)
  return tree.priority { tree.cooldown(0.3, lasting("sneeze", 0.1)), action }
end
]]
local TAIL = [[
return { setup = function(world)
  for _, machine in ipairs(brains) do world:spawn { brain = machine } end
end }]]

-- What `check` says of each starved action, by its name.
local function starved(source)
  local folder <close> = new_folder { ["main.lua"] = HEAD .. source .. TAIL }
  local ran, found = process.wits { "check", folder.path, "--seconds", 6 }, {}
  assert.same({ 0, "" }, { ran.status, ran.err })
  for name, rest in ran.out:gmatch "advice: action '(%w+)' in state '%w+' is starved: ([^\n]*)" do
    found[name] = rest:gsub("%d+ times,", "N times,")
  end
  return found
end

describe("wits check", function()
  it("finds actions that keep being aborted, and says by what", function()
    local never = "it never ended, and was aborted N times, always because "
    assert.same(
      {
        read = never .. "'sneeze' took over",
        cook = never .. "'timeout 0.5' ran out",
        hunt = never .. "the condition of 'during is_day' stopped holding",
        carry = never .. "'refuse' took over",
        doze = never .. "'sneeze' took over",
        paint = never .. "the agent went to state 'd'",
        count = "it ended only once, and was aborted N times, always because 'timeout 0.1' ran out",
      },
      starved [[
        local function is_day(self) return self.world:ticks() % 40 < 20 end
        brain("a", interrupted(lasting("read", 2)))
        brain("b", tree.timeout(0.5, lasting("cook", 2)))
        local function hunt(self) self:seek(900, 0) self:await(sense.near("deer", 1)) end
        brain("c", tree.during(is_day, tree.action(hunt)))
        brain("d", lasting("paint", 2), { when = { { sense.after(0.5), to = "d" } } })
        brain("e", tree.timeout(0.1, tree.action("count", function(self)
          for _ = 1, self.began and 50 or 0 do self:wait(0.1) end
          self.began = true
        end)))
        local function doze(self) self:await(sense.all(sense.held(is_day, 2))) end
        brain("f", interrupted(tree.action(doze)))
        -- It also waits in a save, and is aborted before it starts again.
        local refuse = tree.action("refuse", function() return false end)
        brain("g", tree.priority { refuse, lasting("carry", 5) })
      ]]
    )
  end)

  it(
    "passes over actions that idle, never end, or often end",
    function()
      assert.same(
        {},
        starved [[
        local function pace(self)
          while true do
            for _ in ipairs { 1, 2 } do
              if self.tired then self:wait(1) else self:await(sense.arrived()) end
            end
          end
        end
        brain("a", interrupted(lasting("idle", math.huge)))
        brain("b", interrupted(tree.action("patrol", pace)))
        brain("c", interrupted(tree.action("guard", function(self) pace(self) self:stop() end)))
        brain("d", tree.timeout(0.2, lasting("wander", 1e6)))
        brain("e", interrupted(lasting("blink", 0.1)))
        brain("f", tree.timeout(2, lasting("rare", 3)))
        brain("g", interrupted(tree.action("listen", function(self) self:await("alarm") end)))
        local function browse(self) self:wander() self:await(sense.near("wolf", 1)) end
        brain("h", interrupted(tree.action(browse)))
      ]]
      )
    end
  )
end)
