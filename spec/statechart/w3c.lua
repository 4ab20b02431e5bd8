-- The algorithm of the W3C's SCXML recommendation (appendix D), step by step and with no thought
-- for speed, as a yardstick for the core. It runs the charts that `random_chart` makes.
--
-- It departs from the text in one case, an edge to a history state from inside that state's parent,
-- where the text enters states that it has not exited. Here a deep history's value includes the
-- states between the parent and the leaves, and nothing above the edge's domain is entered.
local W3C = {}
W3C.__index = W3C

local function is_descendant(state, ancestor)
  return state.parent ~= nil and (state.parent == ancestor or is_descendant(state.parent, ancestor))
end

local function any(list, holds)
  for _, item in ipairs(list) do
    if holds(item) then return true end
  end
  return false
end

local function add(list, item)
  if not any(list, function(other) return other == item end) then table.insert(list, item) end
end

local function in_document_order(set)
  local list = {}
  for state in pairs(set) do
    table.insert(list, state)
  end
  table.sort(list, function(a, b) return a.order < b.order end)
  return list
end

function W3C:effective_targets(targets, found)
  for _, state in ipairs(targets) do
    if state.history then
      self:effective_targets(self.history[state] or state.initial, found)
    else
      add(found, state)
    end
  end
  return found
end

function W3C:domain(edge)
  local targets, ancestor = self:effective_targets(edge.to, {}), edge.source.parent
  local function is_outside(state) return not is_descendant(state, ancestor) end
  while ancestor and (ancestor.parallel or any(targets, is_outside)) do
    ancestor = ancestor.parent
  end
  return ancestor or self.root
end

function W3C:exit_set(edges)
  local set = {}
  for _, edge in ipairs(edges) do
    for state in pairs(edge.to[1] and self.active or {}) do
      if is_descendant(state, self:domain(edge)) then set[state] = true end
    end
  end
  return set
end

function W3C:remove_conflicts(enabled)
  local filtered = {}
  for _, edge in ipairs(enabled) do
    local exits, preempted, kept = self:exit_set { edge }, false, {}
    for _, other in ipairs(filtered) do
      if not any(in_document_order(self:exit_set { other }), function(s) return exits[s] end) then
        table.insert(kept, other)
      elseif not is_descendant(edge.source, other.source) then
        preempted = true
      end
    end
    if not preempted then
      table.insert(kept, edge)
      filtered = kept
    end
  end
  return filtered
end

function W3C:first_enabled(state, event)
  for _, edge in ipairs(state.edges) do
    if edge.event == event and edge.guard(self) then return edge end
  end
  return state.parent and self:first_enabled(state.parent, event)
end

function W3C:select(event)
  local enabled = {}
  for _, leaf in ipairs(self:leaves()) do
    local edge = self:first_enabled(leaf, event)
    if edge then add(enabled, edge) end
  end
  return self:remove_conflicts(enabled)
end

function W3C:add_regions(state, set)
  for _, child in ipairs(state.parallel and state.children or {}) do
    local function is_within(other) return other == child or is_descendant(other, child) end
    if not any(in_document_order(set), is_within) then self:add_targets({ child }, state, set) end
  end
end

-- The text's addDescendantStatesToEnter for each target, then its addAncestorStatesToEnter.
function W3C:add_targets(targets, domain, set)
  targets = self:effective_targets(targets, {})
  for _, state in ipairs(targets) do
    set[state] = true
  end
  for _, state in ipairs(targets) do
    if not any(targets, function(other) return is_descendant(other, state) end) then
      if not state.parallel then self:add_targets(state.initial, state, set) end
      self:add_regions(state, set)
    end
  end
  for _, state in ipairs(targets) do
    while state.parent ~= domain do
      state = state.parent
      set[state] = true
      self:add_regions(state, set)
    end
  end
end

function W3C:record_history(state)
  for _, history in ipairs(state.histories) do
    self.history[history] = {}
    for _, other in ipairs(in_document_order(self.active)) do
      if other.parent == state or history.history == "deep" and is_descendant(other, state) then
        table.insert(self.history[history], other)
      end
    end
  end
end

function W3C:enter(set)
  for _, state in ipairs(in_document_order(set)) do
    self.active[state] = true
    state.enter(self)
  end
end

function W3C:microstep(edges)
  local exits, entries, domains = in_document_order(self:exit_set(edges)), {}, {}
  for _, edge in ipairs(edges) do
    domains[edge] = self:domain(edge)
  end
  for _, state in ipairs(exits) do
    self:record_history(state)
  end
  for i = #exits, 1, -1 do
    exits[i].exit(self)
    self.active[exits[i]] = nil
  end
  for _, edge in ipairs(edges) do
    edge.action(self)
    self:add_targets(edge.to, domains[edge], entries)
  end
  self:enter(entries)
  return exits[1] ~= nil
end

-- Edges with no event are tried after each change of state.
function W3C:settle(changed)
  while changed or self.queue[1] do
    changed = self:microstep(self:select(not changed and table.remove(self.queue, 1) or nil))
  end
end

function W3C:leaves()
  local leaves = {}
  for _, state in ipairs(in_document_order(self.active)) do
    if not state.children[1] then table.insert(leaves, state) end
  end
  return leaves
end

function W3C:states()
  local names = {}
  for i, leaf in ipairs(self:leaves()) do
    names[i] = leaf.name
  end
  return names
end

function W3C:fire(event) table.insert(self.queue, event) end

-- `data` becomes its fields, as an agent's does.
return function(root, data)
  local self = setmetatable(data, W3C)
  self.root, self.active, self.history, self.queue = root, {}, {}, {}
  local entries = {}
  self:add_targets(root.initial, root, entries)
  self:enter(entries)
  self:settle(true)
  return self
end
