-- What repeats between processes also repeats after a rewind and a reload.
local new_folder = require "spec.support.folder"
local support = require "spec.timeline.support"

local function redo_after_idle_edit(main)
  local folder <close> = new_folder { ["main.lua"] = main }
  local session <close> = support.open(folder.path)
  session:advance(90)
  session.timeline:set_pin(10)
  folder:edit("main.lua", "return {", "return  {")
  return (session.timeline:reload())
end

it("a redo shows new objects by the addresses that they had", function()
  local summary = redo_after_idle_edit [[
    local id_of_module = tostring {}
    return { update = function(world)
      local id = tostring {}
      assert(id ~= id_of_module and not world.data[id])
      world.data[id] = world:ticks()
    end }]]
  assert.matches("redid 80 ticks: nothing differs", summary)
end)

it("a redo visits objects as keys in the order that they had", function()
  local summary = redo_after_idle_edit [[
    return { update = function(world)
      local jobs, tick = world.data.jobs or {}, world:ticks()
      jobs[{}], jobs[function() return tick end], jobs[coroutine.create(print)] = tick, -tick, 0
      local first, value = next(jobs)
      jobs[first], world.data.jobs, world.data.taken = nil, jobs, value
    end }]]
  assert.matches("redid 80 ticks: nothing differs", summary)
end)
