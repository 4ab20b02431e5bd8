-- solo({ { "a", spec }, { "b", spec }, think = 1 }, options) gives an agent with that machine in a
-- world of its own, then the world and the machine.
local wits = require "wits"

return function(states, options)
  local machine = wits.machine("m", {
    think = states.think,
    initial = states.initial,
    on = states.on,
    when = states.when,
  })
  for _, state in ipairs(states) do
    machine:state(state[1], state[2])
  end
  local world = wits.world(options)
  return world:spawn { name = "bob", brain = machine }, world, machine
end
