-- The worlds that use each machine, and how an edit reaches them.
local misuse = require "wits.misuse"

---A world that uses a machine. An edit is first prepared, which changes nothing, then committed,
---which runs no script, and then drained, which moves the agents.
---@class wits.Editable
---@field prepare_edit fun(self, machine: wits.Blueprint, draft: wits.Blueprint): fun()?, string?
---@field drain fun(self: any)

local users = {}

---For each live machine, its users and the order in which they came.
---@type table<wits.Blueprint, table<wits.Editable, integer>>
local arrivals = setmetatable({}, { __mode = "k" })
local arrivals_so_far = 0

---@param machine wits.Blueprint
---@param user wits.Editable
function users.add(machine, user)
  arrivals_so_far = arrivals_so_far + 1
  arrivals[machine] = arrivals[machine] or setmetatable({}, { __mode = "k" })
  arrivals[machine][user] = arrivals[machine][user] or arrivals_so_far
end

---@param machine wits.Blueprint
---@param user wits.Editable
function users.remove(machine, user)
  if arrivals[machine] then arrivals[machine][user] = nil end
end

---@param machine wits.Blueprint
---@return boolean
function users.any(machine) return arrivals[machine] ~= nil and next(arrivals[machine]) ~= nil end

---@param machine wits.Blueprint
---@return wits.Editable[]
local function users_of(machine)
  local order, list = arrivals[machine], {}
  for user in pairs(order) do
    list[#list + 1] = user
  end
  table.sort(list, function(a, b) return order[a] < order[b] end)
  return list
end

---Every world gets the edit or none does, even if an agent in one of them faults on it.
---@param machine wits.Blueprint
---@param draft wits.Blueprint
---@param accept fun() makes the machine what the draft is, once every world has agreed
function users.publish(machine, draft, accept)
  local live, commits, fault = users_of(machine), {}, nil
  for position, user in ipairs(live) do
    local commit, problem = user:prepare_edit(machine, draft)
    if problem then misuse.raise("%s", problem:match("^.-:%d+: (.*)") or problem) end
    commits[position] = commit
  end
  accept()
  for _, commit in ipairs(commits) do
    commit()
  end
  for _, user in ipairs(live) do
    local fine, problem = pcall(user.drain, user)
    if not fine then fault = fault or problem end
  end
  if fault then error(fault, 0) end
end

return users
