-- Random statecharts: nested and parallel states, history, several targets, guards, edges with no
-- target or no event, and callbacks that fire events. A callback spends the `fuel` of whoever runs
-- the chart, so that every cascade ends.
local wits = require "wits"

local random = math.random
local random_chart = { EVENTS = { "a", "b", "c", "d" } }

local function pick(list) return list[random(#list)] end

local function callback(text)
  local event = random(8) == 1 and pick(random_chart.EVENTS)
  return function(self)
    table.insert(self.notes, text)
    self.fuel = self.fuel - 1
    if event and self.fuel > 0 then self:fire(event) end
  end
end

local function add_state(all, parent, depth)
  local state = { name = "s" .. #all, order = #all, parent = parent }
  state.children, state.histories, state.edges = {}, {}, {}
  state.enter, state.exit = callback("+" .. state.name), callback("-" .. state.name)
  table.insert(all, state)
  if depth > 0 and random(4) <= depth then return state end
  state.parallel = depth > 0 and random(5) <= 2
  for i = 1, depth > 0 and random(0, 2) or 0 do
    local kind = pick { "shallow", "deep" }
    state.histories[i] = { name = "h" .. #all, history = kind, parent = state }
    table.insert(all, state.histories[i])
  end
  for i = 1, random(3) do
    state.children[i] = add_state(all, state, depth + 1)
  end
  return state
end

-- States inside `state` that can be active together.
local function targets_in(state, targets, with_history)
  if with_history and state.histories[1] and random(3) == 1 then
    table.insert(targets, pick(state.histories))
    return targets
  end
  local chosen = pick(state.children)
  for _, child in ipairs(state.children) do
    if child == chosen or state.parallel and random(2) == 1 then
      if child.children[1] and random(4) > 1 then
        targets_in(child, targets, true)
      else
        table.insert(targets, child)
      end
    end
  end
  return targets
end

-- Most edges stay near their source, or regions would hardly ever move at once.
local function add_edge(state, event)
  local scope, remainder = state, random(0, 5)
  while scope.parent and (not scope.children[1] or random(4) == 1) do
    scope = scope.parent
  end
  local edge = { source = state, event = event, to = targets_in(scope, {}, true) }
  if random(8) == 1 then edge.to = {} end
  edge.action = callback(("%s.%d"):format(state.name, #state.edges + 1))
  function edge.guard(self)
    if event then return self.fuel % 6 ~= remainder end
    -- wits' own rule, which the W3C lacks: this does nothing if its targets are active already.
    local arrived = edge.to[1] ~= nil
    for _, target in ipairs(edge.to) do
      arrived = arrived and target ~= state and self.is_in(self, target)
    end
    return not arrived and self.fuel > 0 and self.fuel % 6 == remainder
  end
  table.insert(state.edges, edge)
end

-- Gives the states in document order, after a root that stands for the machine.
function random_chart.make(seed)
  math.randomseed(seed)
  local all = {}
  add_state(all, nil, 0)
  for _, state in ipairs(all) do
    if state.history then
      state.initial = targets_in(state.parent, {}, false)
    else
      local chooses = state.children[1] and not state.parallel
      state.explicit = chooses and random(2) == 1
      state.initial = state.explicit and targets_in(state, {}, true)
        or { chooses and state.children[1] or nil }
      for _ = 1, random(0, 3) do
        add_edge(state, random(7) > 1 and pick(random_chart.EVENTS) or nil)
      end
    end
  end
  return all
end

local function names(states)
  local list = {}
  for i, state in ipairs(states) do
    list[i] = state.name
  end
  return list
end

local function spec_of(state)
  local spec = { initial = (state.explicit or state.history) and names(state.initial) or nil }
  if state.parent and state.parent.parent then spec.parent = state.parent.name end
  spec.history = state.history
  if state.history then return spec end
  spec.on, spec.when = {}, {}
  for _, edge in ipairs(state.edges) do
    if edge.event then spec.on[edge.event] = spec.on[edge.event] or {} end
    local written = { to = names(edge.to), guard = edge.guard, action = edge.action }
    table.insert(spec.on[edge.event] or spec.when, written)
  end
  if state.parent then
    spec.parallel, spec.enter, spec.exit = state.parallel, state.enter, state.exit
  end
  return spec
end

-- The chart as a machine. `adapt(name, spec)` may change each state on the way.
function random_chart.machine(all, adapt)
  local options = spec_of(all[1])
  for _, event in ipairs(random_chart.EVENTS) do
    options.on[event] = options.on[event] or { guard = function() return false end }
  end
  local machine = wits.machine("m", options)
  for i = 2, #all do
    local spec = spec_of(all[i])
    if adapt then adapt(all[i].name, spec) end
    machine:state(all[i].name, spec)
  end
  return machine
end

return random_chart
