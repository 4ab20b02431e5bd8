-- The machines that one world uses: compiles them, and swaps them when they are edited or reloaded.
local misuse = require "wits.misuse"
local users = require "wits.users"

---A machine as the core last got it. States and edges are known there by their positions.
---@class wits.Installed
---@field index integer
---@field machine wits.Machine
---@field states wits.State[]
---@field edges wits.Edge[] the machine's own, then each state's
---@field owners (wits.State|false)[] for each edge

---How a reload changes one machine. Names of states are those of the new machine.
---@class wits.Change
---@field machine wits.Machine
---@field renamed? table<string, string> from old names to new
---@field restart? table<string, true>
---@field restart_waiting? table<string, true> only agents with a suspended coroutine there

---@class wits.Tally
---@field resumed integer
---@field [integer] { machine: string, state: string, restarted: integer, moved: integer }

---@class wits.Brains: wits.Editable
---@field named table<string, wits.Machine> the scene's machines
---@field list wits.Installed[] by index + 1
---@field private indices table<wits.Machine, integer> of older versions too
---@field private core wits.Core
---@field tracer wits.Tracer
local Brains = {}
Brains.__index = Brains

local RESTART_IF_WAITING, RESTART = 1, 2
local NOTHING = {}

---@param core wits.Core
---@return wits.Brains
function Brains.new(core)
  local indices = setmetatable({}, { __mode = "k" })
  return setmetatable({ core = core, named = {}, list = {}, indices = indices }, Brains)
end

---@param machine wits.Machine
---@return wits.Installed
local function flatten(machine)
  local states = table.move(machine.states, 1, #machine.states, 1, {})
  local flat = { machine = machine, states = states, edges = {}, owners = {} }
  for position = 0, #states do
    for _, edge in ipairs((states[position] or machine).edges) do
      flat.edges[#flat.edges + 1] = edge
      flat.owners[#flat.edges] = states[position] or false
    end
  end
  return flat
end

---@param machine wits.Machine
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
---@param machine wits.Machine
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
  if former and former.machine ~= flat.machine then users.remove(former.machine, self) end
  users.add(flat.machine, self)
  self.indices[flat.machine] = index
end

---The core's index for what `spawn` was given as a brain.
---@param brain any
---@return integer
function Brains:resolve(brain)
  if type(brain) == "string" and not self.named[brain] then
    misuse.raise("%s", misuse.unknown("machine", brain, misuse.keys(self.named)))
  end
  local machine = self.named[brain] or brain
  if self.indices[machine] then return self.indices[machine] end
  if not misuse.is_a(machine, "machine") then
    misuse.wrong("brain", "a machine or its name", machine)
  end
  local flat = flatten(machine)
  local sound, problem = self:compile(flat)
  if not sound then error(problem, 0) end
  self:install(flat, #self.list)
  return flat.index
end

---@return { machine: wits.Machine, agents: integer }[]
function Brains:installed()
  local list = {}
  for position, entry in ipairs(self.list) do
    list[position] = { machine = entry.machine, agents = self.core.users(entry.index) }
  end
  return list
end

---@param old wits.Installed
---@param new_name fun(state: wits.State|false): any the name, or false for the machine itself
---@return table<string|false, integer[]> positions of the old rules with a sense, by state, last first
local function old_rules(old, new_name)
  local rules = {}
  for position = #old.edges, 1, -1 do
    local owner = new_name(old.owners[position])
    local positions = rules[owner] or {}
    if old.edges[position].sense then positions[#positions + 1] = position end
    rules[owner] = positions
  end
  return rules
end

---Which old state each new one continues, and which old rule's timers each new rule keeps.
---@param old wits.Installed
---@param new wits.Installed
---@param change wits.Change
---@param same fun(old: any, new: any): boolean
local function trace_lineage(old, new, change, same)
  local function new_name(state)
    return state and ((change.renamed or NOTHING)[state.name] or state.name)
  end
  local lineage, positions = { states = {}, edges = {}, restarts = {} }, {}
  for position, state in ipairs(old.states) do
    positions[new_name(state)] = position
  end
  for position, state in ipairs(new.states) do
    lineage.states[position] = positions[state.name]
    lineage.restarts[position] = (change.restart or NOTHING)[state.name] and RESTART
      or (change.restart_waiting or NOTHING)[state.name] and RESTART_IF_WAITING
      or nil
  end
  local rules = old_rules(old, new_name)
  for position, edge in ipairs(new.edges) do
    local owner = new.owners[position]
    local candidates = edge.sense and rules[owner and owner.name] or NOTHING
    for rank = #candidates, 1, -1 do
      if same(old.edges[candidates[rank]].sense, edge.sense) then
        lineage.edges[position] = table.remove(candidates, rank)
        break
      end
    end
  end
  return lineage
end

---@param machine wits.Machine
---@param draft wits.Machine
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
---@param changes table<wits.Machine, wits.Change>
---@param same fun(old: any, new: any): boolean
function Brains:swap_all(changes, same)
  for _, old in ipairs(self.list) do
    local change = changes[old.machine]
    local new = flatten(change and change.machine or old.machine)
    local lineage = trace_lineage(old, new, change or NOTHING, change and same or rawequal)
    assert(self:compile(new, lineage))
    self:install(new, old.index, true)
  end
  self:drain()
end

---Swaps in checked machines, all at once, and resumes the faulted agents.
---@param changes table<wits.Machine, wits.Change>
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
