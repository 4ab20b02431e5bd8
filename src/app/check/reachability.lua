-- States that cannot be entered, and states that cannot be left.
local misuse = require "wits.misuse"
local outline = require "wits.machine.outline"

---@class wits.Reachability
---@field machine wits.Outline
---@field mentions wits.Mentions
---@field states table<string, wits.StateOutline>
---@field edges table<string|false, wits.EdgeOutline[]> by the state they start from
---@field active table<string, true> the states that can be active
---@field opened table<string, true> those that can be entered with no state inside them named
---@field waiting string[] targets still to follow
local Reach = {}
Reach.__index = Reach

local NONE = {}

---@param names string[]
function Reach:aim_at(names) table.move(names, 1, #names, #self.waiting + 1, self.waiting) end

---@param name string|false
function Reach:follow_edges(name)
  for _, edge in ipairs(self.edges[name] or NONE) do
    self:aim_at(edge.to)
  end
  for _, switch in ipairs(name and self.mentions.switches[self.states[name].where] or NONE) do
    if self.states[switch.to] then self:aim_at { switch.to } end
  end
end

---@param state wits.StateOutline
---@param via? string the child on the way to the target
function Reach:activate(state, via)
  local parent = self.states[state.parent]
  if parent then self:activate(parent, state.name) end
  for _, name in ipairs(state.parallel and state.children or NONE) do
    local is_region = name ~= via and not self.states[name].history
    if is_region and not self.active[state.name] then self:aim_at { name } end
  end
  if not self.active[state.name] then self:follow_edges(state.name) end
  self.active[state.name] = true
end

---Marks all that follows from entering these states.
---@param names string[]
function Reach:enter(names)
  self:aim_at(names)
  while self.waiting[1] do
    local state = self.states[table.remove(self.waiting)]
    if not self.opened[state.name] then
      self.opened[state.name] = true
      self:activate(state)
      self:aim_at(state.initial)
    end
  end
end

---A shallow history enters by default a sibling that may only ever have been entered deeper down.
function Reach:follow_histories()
  for _, state in ipairs(self.machine.states) do
    local restores = state.history == "shallow" and self.active[state.name]
    for _, name in ipairs(restores and self.states[state.parent].children or NONE) do
      if self.active[name] then self:enter { name } end
    end
  end
end

---@param machine wits.Outline
---@param mentions wits.Mentions
---@return wits.Reachability
local function new_reach(machine, mentions)
  local self =
    { machine = machine, mentions = mentions, states = outline.by_name(machine), edges = {} }
  self.active, self.opened, self.waiting = {}, {}, {}
  for _, edge in ipairs(machine.edges) do
    self.edges[edge.from or false] = self.edges[edge.from or false] or {}
    table.insert(self.edges[edge.from or false], edge)
  end
  setmetatable(self, Reach):follow_edges(false)
  self:enter(machine.initial)
  return self
end

---Whether it is an interrupt that can only go back to what it suspended.
---@param state wits.StateOutline
function Reach:is_detour(state)
  if not state.interrupt or state.children[1] or self.mentions.leaving[state.where] then
    return false
  end
  for _, edge in ipairs(self.edges[state.name] or NONE) do
    if edge.to[1] and edge.to[1] ~= state.name then return false end
  end
  return true
end

---@param edge wits.EdgeOutline
---@param state wits.StateOutline
function Reach:leads_away(edge, state)
  if edge.back or edge.to[2] then return true end
  local target = self.states[edge.to[1]]
  return target and target ~= state and not self:is_detour(target)
end

---Whether an edge that applies in the state leads anywhere else, or a script there may.
---@param state wits.StateOutline
function Reach:has_way_out(state)
  local owner = state ---@type wits.StateOutline?
  while true do
    for _, edge in ipairs(self.edges[owner and owner.name or false] or NONE) do
      if self:leads_away(edge, state) then return true end
    end
    if not owner then return false end
    if self.mentions.leaving[owner.where] then return true end
    owner = self.states[owner.parent]
  end
end

---Whether the machine, or the region, has another ordinary state that could be active instead.
---@param state wits.StateOutline
function Reach:has_rival(state)
  local parent = self.states[state.parent]
  if parent and parent.parallel then return false end
  for _, name in ipairs((parent or self.machine).children) do
    local other = self.states[name]
    if other ~= state and not (other.interrupt or other.history) then return true end
  end
  return parent ~= nil and self:has_rival(parent)
end

---@param state wits.StateOutline
function Reach:is_dead_end(state)
  if state.children[1] or state.history then return false end
  return self:has_rival(state) and not self:has_way_out(state)
end

---Only advice, since a script may add the state before it is needed.
---@param state wits.StateOutline
---@param report wits.Reporter
function Reach:check_switches(state, report)
  for _, switch in ipairs(self.mentions.switches[state.where] or NONE) do
    if not self.states[switch.to] then
      local unknown = misuse.unknown("state", switch.to, misuse.keys(self.states))
      report(
        "advice",
        switch.where,
        "a switch in machine '%s' names %s",
        self.machine.name,
        unknown
      )
    end
  end
end

---@param machine wits.Outline
---@param mentions wits.Mentions
---@param seen wits.Seen what the run showed of this machine
---@param report wits.Reporter
return function(machine, mentions, seen, report)
  local reach = new_reach(machine, mentions)
  for _, state in ipairs(machine.states) do
    local name = state.name
    local named = mentions.named[name] or mentions.computed and mentions.quoted[name]
    if named or seen.entered[name] then reach:enter { name } end
  end
  reach:follow_histories()

  for _, state in ipairs(machine.states) do
    local what = ("state '%s' of machine '%s'"):format(state.name, machine.name)
    reach:check_switches(state, report)
    if reach.active[state.name] then
      if not seen.left[state.name] and reach:is_dead_end(state) then
        report("advice", state.where, "%s is a dead end: no edge leaves it", what)
      end
    elseif not state.parent or reach.active[state.parent] then
      local unless = mentions.computed and (", unless %s does"):format(mentions.computed)
      local text = "%s is unreachable: nothing leads to it%s"
      report(unless and "advice" or "error", state.where, text, what, unless or "")
    end
  end
end
