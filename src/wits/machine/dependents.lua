-- The worlds that use each machine, and how an edit reaches them.
local misuse = require "wits.misuse"

---A world that uses a machine. An edit is first prepared, which changes nothing, then committed,
---which runs no script, and then drained, which moves the agents.
---@class wits.Dependent
---@field prepare_edit fun(self, machine: wits.Blueprint, draft: wits.Blueprint): fun()?, string?
---@field drain fun(self: any)

local dependents = {}

---For each machine in use, its dependents and the order in which they were added.
---@type table<wits.Blueprint, table<wits.Dependent, integer>>
local by_machine = setmetatable({}, { __mode = "k" })
local added = 0

---@param machine wits.Blueprint
---@param dependent wits.Dependent
function dependents.add(machine, dependent)
  added = added + 1
  by_machine[machine] = by_machine[machine] or setmetatable({}, { __mode = "k" })
  by_machine[machine][dependent] = by_machine[machine][dependent] or added
end

---@param machine wits.Blueprint
---@param dependent wits.Dependent
function dependents.remove(machine, dependent)
  if by_machine[machine] then by_machine[machine][dependent] = nil end
end

---@param machine wits.Blueprint
---@return boolean
function dependents.any(machine)
  return by_machine[machine] ~= nil and next(by_machine[machine]) ~= nil
end

---@param machine wits.Blueprint
---@return wits.Dependent[]
local function dependents_of(machine)
  local order, list = by_machine[machine], {}
  for dependent in pairs(order) do
    list[#list + 1] = dependent
  end
  table.sort(list, function(a, b) return order[a] < order[b] end)
  return list
end

---Every world gets the edit or none does, even if an agent in one of them faults on it.
---@param machine wits.Blueprint
---@param draft wits.Blueprint
---@param accept fun() makes the machine what the draft is, once every world has agreed
function dependents.publish(machine, draft, accept)
  local list, commits, fault = dependents_of(machine), {}, nil
  for position, dependent in ipairs(list) do
    local commit, problem = dependent:prepare_edit(machine, draft)
    if problem then misuse.raise("%s", problem:match("^.-:%d+: (.*)") or problem) end
    commits[position] = commit
  end
  accept()
  for _, commit in ipairs(commits) do
    commit()
  end
  for _, dependent in ipairs(list) do
    local ok, problem = pcall(dependent.drain, dependent)
    if not ok then fault = fault or problem end
  end
  if fault then error(fault, 0) end
end

return dependents
