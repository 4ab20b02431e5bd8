-- The machines that one world uses: compiles them, and swaps them when they are edited or reloaded.
local handles = require "wits.handles"
local misuse = require "wits.misuse"
local tables = require "wits.tables"
local trace_lineage = require "wits.machine.matching"
local users = require "wits.machine.dependents"

---A machine as the core last got it. States and edges are known there by their positions.
---@class wits.Installed
---@field index integer
---@field machine wits.Blueprint
---@field states wits.State[]
---@field edges wits.Edge[] the machine's own, then each state's
---@field owners (wits.State|false)[] for each edge
---@field retired? true no agent has it, and the next new machine may take its index

---@class wits.Tally
---@field resumed integer
---@field [integer] { machine: string, state: string, restarted: integer, moved: integer }

---@class wits.Brains: wits.Editable
---@field named table<string, wits.Blueprint> the scene's machines
---@field list wits.Installed[] by index + 1
---@field private indices table<wits.Blueprint, integer> of older versions too
---@field private vacant integer[] indices of the retired
---@field private crowded integer the length of the list at which unused machines retire
---@field private allowance integer states and edges that may be added before they retire anyway
---@field private core wits.Core
---@field tracer wits.Tracer
local Brains = {}
Brains.__index = Brains

local ROOMY = 256 -- machines that a world keeps, used or not
local ALLOWANCE = 4096 -- states and edges likewise, whose names count towards a limit
local NOTHING = {}

---@param core wits.Core
---@return wits.Brains
function Brains.new(core)
  return setmetatable({
    core = core,
    named = {},
    list = {},
    indices = setmetatable({}, { __mode = "k" }),
    vacant = {},
    crowded = ROOMY,
    allowance = ALLOWANCE,
  }, Brains)
end

---@param machine wits.Blueprint
---@return wits.Installed
local function flatten(machine)
  local states, edges, owners, count = tables.copy(machine.states), {}, {}, 0
  for position = 0, #states do
    local owner = states[position] or false
    local own = (owner or machine).edges
    for rank = 1, #own do
      count = count + 1
      edges[count], owners[count] = own[rank], owner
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

---Leaves a draft in the core.
---@private
---@param flat wits.Installed
---@param lineage { states: integer[], edges: integer[], restarts: integer[] }?
---@return true?, string?
function Brains:compile(flat, lineage)
  local machine = flat.machine
  lineage = lineage or { states = NOTHING, edges = NOTHING, restarts = NOTHING }
  local sound, message, state, edge =
    self.core.compile(machine, initial_of(machine), lineage.states, lineage.edges, lineage.restarts)
  if sound then return true end
  return nil, ("%s: %s"):format((flat.edges[edge] or flat.states[state] or machine).where, message)
end

---Says whether a machine could run, and changes nothing.
---@param machine wits.Blueprint
---@return true?, string?
function Brains:check(machine)
  local sound, problem = self:compile(flatten(machine))
  self.core.discard()
  return sound, problem
end

---Has the core take the draft that compiling `flat` left. A replacement waits in its queue.
---@private
---@param flat wits.Installed
---@param index integer
---@param resume boolean?
function Brains:install(flat, index, resume)
  self.core.install(index, resume)
  local former = self.list[index + 1]
  flat.index = index
  self.list[index + 1] = flat
  if former and not former.retired and former.machine ~= flat.machine then
    users.remove(former.machine, self)
  end
  users.add(flat.machine, self)
  self.indices[flat.machine] = index
end

---Lets go of the machines that no agent has, or a script that makes one for each would fill memory.
---@private
function Brains:retire_unused()
  local vacant = {}
  for _, entry in ipairs(self.list) do
    if self.core.users(entry.index) == 0 and self.named[entry.machine.name] ~= entry.machine then
      vacant[#vacant + 1], entry.retired = entry.index, true
      self.core.retire(entry.index)
    end
  end
  for machine, index in pairs(self.indices) do
    if self.list[index + 1].retired then
      users.remove(machine, self)
      self.indices[machine] = nil
    end
  end
  self.vacant, self.crowded = vacant, math.max(ROOMY, 2 * (#self.list - #vacant))
  self.allowance = math.max(ALLOWANCE, #self.list)
end

---@private
---@return integer
function Brains:take_index()
  local is_full = not self.vacant[1] and #self.list >= self.crowded
  if is_full or self.allowance < 0 then self:retire_unused() end
  return table.remove(self.vacant) or #self.list
end

---The core's index for what `spawn` was given as a brain.
---@param brain any
---@return integer
function Brains:resolve(brain)
  if type(brain) == "string" and not self.named[brain] then
    misuse.raise("%s", misuse.unknown("machine", brain, misuse.keys(self.named)))
  end
  local machine = self.named[brain] or handles.inside(brain)
  if self.indices[machine] then return self.indices[machine] end
  if not misuse.is_a(machine, "machine") then
    misuse.wrong("brain", "a machine or its name", machine)
  end
  local flat = flatten(machine)
  local sound, problem = self:compile(flat)
  if not sound then error(problem, 0) end
  self:install(flat, self:take_index())
  self.allowance = self.allowance - #flat.states - #flat.edges
  return flat.index
end

---@private
---@return wits.Installed[]
function Brains:in_service()
  return tables.filter(self.list, function(entry) return not entry.retired end)
end

---@return { machine: wits.Blueprint, agents: integer }[]
function Brains:installed()
  local list = {}
  for _, entry in ipairs(self:in_service()) do
    list[#list + 1] = { machine = entry.machine, agents = self.core.users(entry.index) }
  end
  return list
end

---@param machine wits.Blueprint
---@param draft wits.Blueprint
---@return fun()? commit
---@return string? problem
function Brains:prepare_edit(machine, draft)
  local old, new = self.list[self:resolve(machine) + 1], flatten(draft)
  local sound, problem = self:compile(new, trace_lineage(old, new, NOTHING, rawequal))
  if not sound then return nil, problem end
  new.machine = machine
  return function() self:install(new, old.index) end
end

function Brains:drain() self.core.drain() end

---@param tally wits.Tally
---@return fun(record: wits.Record)
local function counter(tally)
  local rows = {}
  return function(record)
    if record.kind == "resume" then tally.resumed = tally.resumed + 1 end
    local column = record.kind == "restart" and "restarted" or record.kind == "removed" and "moved"
    if not column then return end
    local key = record.machine .. "\0" .. record.state
    if not rows[key] then
      rows[key] = { machine = record.machine, state = record.state, restarted = 0, moved = 0 }
      tally[#tally + 1] = rows[key]
    end
    rows[key][column] = rows[key][column] + 1
  end
end

---@private
---@param changes table<wits.Blueprint, wits.Change>
---@param same fun(old: any, new: any): boolean
function Brains:swap_all(changes, same)
  for _, old in ipairs(self:in_service()) do
    local change = changes[old.machine]
    local new = flatten(change and change.machine or old.machine)
    local lineage = trace_lineage(old, new, change or NOTHING, change and same or rawequal)
    assert(self:compile(new, lineage))
    self:install(new, old.index, true)
  end
  self:drain()
end

---Swaps in checked machines, all at once, and resumes the faulted agents.
---@param changes table<wits.Blueprint, wits.Change>
---@param same fun(old: any, new: any): boolean whether two senses are the same
---@return wits.Tally
---@return string? fault the message of one that no `on_fault` took
function Brains:reload(changes, same)
  local tally = { resumed = 0 }
  self.tracer:set("reload", counter(tally))
  local fine, fault = pcall(self.swap_all, self, changes, same)
  self.tracer:set("reload", nil)
  return tally, not fine and fault or nil
end

return Brains
