-- The machines that one world uses: compiles them, and swaps them when they are edited or reloaded.
local handles = require "wits.handles"
local misuse = require "wits.misuse"
local tables = require "wits.tables"
local match = require "wits.machine.matching"
local dependents = require "wits.machine.dependents"

---A machine as the core last got it. States and edges are known there by their positions.
---@class wits.Installed
---@field index integer
---@field machine wits.Blueprint
---@field states wits.State[]
---@field edges wits.Edge[] the machine's own, then each state's
---@field owners (wits.State|false)[] for each edge
---@field retired? true no agent has it, and the next new machine may take its index

---@class wits.SwapCounts
---@field resumed integer
---@field [integer] { machine: string, state: string, restarted: integer, moved: integer }

---@class wits.MachineRegistry: wits.Dependent
---@field named table<string, wits.Blueprint> the scene's machines
---@field list wits.Installed[] by index + 1
---@field private indices table<wits.Blueprint, integer> also for its older versions
---@field private free_indices integer[] those of retired machines
---@field private max_length integer the length of the list at which unused machines retire
---@field private size_budget integer states and edges that may be added before they retire anyway
---@field private core wits.Core
---@field tracer wits.Tracer
local Registry = {}
Registry.__index = Registry

local MIN_LENGTH = 256 -- machines that a world keeps, used or not
local SIZE_BUDGET = 4096 -- the same for states and edges, as a world has only so many names
local EMPTY = {}

---@param core wits.Core
---@return wits.MachineRegistry
function Registry.new(core)
  return setmetatable({
    core = core,
    named = {},
    list = {},
    indices = setmetatable({}, { __mode = "k" }),
    free_indices = {},
    max_length = MIN_LENGTH,
    size_budget = SIZE_BUDGET,
  }, Registry)
end

---@param machine wits.Blueprint
---@return wits.Installed
local function flatten(machine)
  local states, edges, owners, count = tables.copy(machine.states), {}, {}, 0
  for position = 0, #states do
    local owner = states[position] or false
    local own = (owner or machine).edges
    for i = 1, #own do
      count = count + 1
      edges[count], owners[count] = own[i], owner
    end
  end
  return { machine = machine, states = states, edges = edges, owners = owners }
end

---@param machine wits.Blueprint
---@return string[]?
local function initial_of(machine)
  if machine.initial then return machine.initial end
  for _, state in ipairs(machine.states) do
    if not state.history then return { state.name } end
  end
end

---Compiles a machine into a draft, which the core holds until `install` or `discard`.
---@private
---@param flat wits.Installed
---@param matching wits.Matching?
---@return true?, string?
function Registry:compile(flat, matching)
  local machine = flat.machine
  matching = matching or { states = EMPTY, edges = EMPTY, restarts = EMPTY }
  local ok, message, state, edge = self.core.compile(
    machine,
    initial_of(machine),
    matching.states,
    matching.edges,
    matching.restarts
  )
  if ok then return true end
  return nil, ("%s: %s"):format((flat.edges[edge] or flat.states[state] or machine).where, message)
end

---Says whether a machine could run, and changes nothing.
---@param machine wits.Blueprint
---@return true?, string?
function Registry:check(machine)
  local ok, problem = self:compile(flatten(machine))
  self.core.discard()
  return ok, problem
end

---Adds the draft of `flat` to the world. If it replaces a machine, it waits in the event queue.
---@private
---@param flat wits.Installed
---@param index integer
---@param resume boolean?
function Registry:install(flat, index, resume)
  self.core.install(index, resume)
  local previous = self.list[index + 1]
  flat.index = index
  self.list[index + 1] = flat
  if previous and not previous.retired and previous.machine ~= flat.machine then
    dependents.remove(previous.machine, self)
  end
  dependents.add(flat.machine, self)
  self.indices[flat.machine] = index
end

---Frees the machines that no agent has. Otherwise a script that makes one per agent fills memory.
---@private
function Registry:retire_unused()
  local free_indices = {}
  for _, entry in ipairs(self.list) do
    if
      self.core.agent_count(entry.index) == 0 and self.named[entry.machine.name] ~= entry.machine
    then
      free_indices[#free_indices + 1], entry.retired = entry.index, true
      self.core.retire(entry.index)
    end
  end
  for machine, index in pairs(self.indices) do
    if self.list[index + 1].retired then
      dependents.remove(machine, self)
      self.indices[machine] = nil
    end
  end
  self.free_indices, self.max_length =
    free_indices, math.max(MIN_LENGTH, 2 * (#self.list - #free_indices))
  self.size_budget = math.max(SIZE_BUDGET, #self.list)
end

---@private
---@return integer
function Registry:take_index()
  local is_full = not self.free_indices[1] and #self.list >= self.max_length
  if is_full or self.size_budget < 0 then self:retire_unused() end
  return table.remove(self.free_indices) or #self.list
end

---The core's index for what `spawn` was given as a brain.
---@param brain any
---@param is_loading? boolean whether a save's agents are yet to come, so that none may retire
---@return integer
function Registry:resolve(brain, is_loading)
  if type(brain) == "string" and not self.named[brain] then
    misuse.raise("%s", misuse.unknown("machine", brain, misuse.keys(self.named)))
  end
  local machine = self.named[brain] or handles.unwrap(brain)
  if self.indices[machine] then return self.indices[machine] end
  if not misuse.is_a(machine, "machine") then
    misuse.wrong("brain", "a machine or its name", machine)
  end
  local flat = flatten(machine)
  local ok, problem = self:compile(flat)
  if not ok then error(problem, 0) end
  self:install(flat, is_loading and #self.list or self:take_index())
  self.size_budget = self.size_budget - #flat.states - #flat.edges
  return flat.index
end

---@private
---@return wits.Installed[]
function Registry:not_retired()
  return tables.filter(self.list, function(entry) return not entry.retired end)
end

---@return { machine: wits.Blueprint, agents: integer }[]
function Registry:installed()
  local list = {}
  for _, entry in ipairs(self:not_retired()) do
    list[#list + 1] = { machine = entry.machine, agents = self.core.agent_count(entry.index) }
  end
  return list
end

---@param machine wits.Blueprint
---@param draft wits.Blueprint
---@return fun()? commit
---@return string? problem
function Registry:prepare_edit(machine, draft)
  local old, new = self.list[self:resolve(machine) + 1], flatten(draft)
  local ok, problem = self:compile(new, match(old, new, EMPTY, rawequal))
  if not ok then return nil, problem end
  new.machine = machine
  return function() self:install(new, old.index) end
end

function Registry:drain() self.core.drain() end

---@param counts wits.SwapCounts
---@return fun(record: wits.Record)
local function counter(counts)
  local rows = {}
  return function(record)
    if record.kind == "resume" then counts.resumed = counts.resumed + 1 end
    local column = record.kind == "restart" and "restarted" or record.kind == "removed" and "moved"
    if not column then return end
    local key = record.machine .. "\0" .. record.state
    if not rows[key] then
      rows[key] = { machine = record.machine, state = record.state, restarted = 0, moved = 0 }
      counts[#counts + 1] = rows[key]
    end
    rows[key][column] = rows[key][column] + 1
  end
end

---@private
---@param changes table<wits.Blueprint, wits.Change>
---@param same fun(old: any, new: any): boolean
function Registry:swap_all(changes, same)
  for _, old in ipairs(self:not_retired()) do
    local change = changes[old.machine]
    local new = flatten(change and change.machine or old.machine)
    local matching = match(old, new, change or EMPTY, change and same or rawequal)
    assert(self:compile(new, matching))
    self:install(new, old.index, true)
  end
  self:drain()
end

---Swaps in checked machines, all at once, and resumes the faulted agents.
---@param changes table<wits.Blueprint, wits.Change>
---@param same fun(old: any, new: any): boolean whether two senses are the same
---@return wits.SwapCounts
---@return string? fault the message of one that no `on_fault` took
function Registry:reload(changes, same)
  local counts = { resumed = 0 }
  self.tracer:set("reload", counter(counts))
  local ok, fault = pcall(self.swap_all, self, changes, same)
  self.tracer:set("reload", nil)
  return counts, not ok and fault or nil
end

return Registry
