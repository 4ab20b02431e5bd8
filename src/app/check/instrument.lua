-- Watches a run for `wits check`, and then judges its machines.
local Misbehaviour = require "wits.app.check.misbehaviour"
local Starvation = require "wits.app.check.starvation"
local check_reach = require "wits.app.check.reachability"
local check_shadows = require "wits.app.check.shadows"
local faults = require "wits.faults"
local outline = require "wits.machine.outline"
local read_mentions = require "wits.app.check.mentions"
local side_effects = require "wits.app.check.side_effects"
local worlds = require "wits.world"

local LOOK_INTERVAL = 0.25 -- seconds

---@alias wits.Severity "error"|"advice"
---@alias wits.Finding { severity: wits.Severity, where: string, text: string }
---@alias wits.Reporter fun(severity: wits.Severity, where: string, format: string, ...)

---@class wits.Seen what the agents of one machine have done
---@field entered table<string, true>
---@field left table<string, true>
---@field taken table<wits.Edge, true>

---@class wits.Checker
---@field private internals wits.Internals
---@field private misbehaviour wits.Misbehaviour
---@field private starvation wits.Starvation
---@field private seen table<wits.Blueprint, wits.Seen>
---@field private faults string[]
---@field private side_effect? wits.Finding
---@field private look_due number
local Checker = {}
Checker.__index = Checker

---@private
---@param machine wits.Blueprint
---@return wits.Seen
function Checker:seen_of(machine)
  self.seen[machine] = self.seen[machine] or { entered = {}, left = {}, taken = {} }
  return self.seen[machine]
end

---@private
---@param record wits.Record
---@param edge wits.Edge?
---@param agent wits.Agent
---@param machine wits.Blueprint
function Checker:listen(record, edge, agent, machine)
  local seen = self:seen_of(machine)
  if edge then seen.taken[edge] = true end
  if record.to then seen.entered[record.to] = true end
  if record.from and record.from ~= record.to then seen.left[record.from] = true end
  self.misbehaviour:note_record(record, edge, agent, machine)
  self.starvation:note(record, agent, machine)
end

---@param world wits.World
---@return wits.Checker
function Checker.attach(world)
  local internals = worlds.internals(world)
  local self = {
    internals = internals,
    misbehaviour = Misbehaviour.new(internals),
    starvation = Starvation.new(internals),
    seen = {},
    faults = {},
    look_due = 0,
  }
  internals.tracer:set("check", function(...) self:listen(...) end)
  faults.listen(internals, function(fault) table.insert(self.faults, fault.message) end)
  return setmetatable(self, Checker)
end

function Checker:ready() self.side_effect = side_effects.find(self.internals) end

---Call after each tick.
---@return string hash
function Checker:look()
  local world = self.internals.world
  if world:time() >= self.look_due then
    self.look_due = world:time() + LOOK_INTERVAL
    self.misbehaviour:look_for_blocked()
  end
  return world:hash()
end

---@param id? integer an agent's
---@return string where its state is defined, or else the scene
function Checker:where(id)
  return (self.misbehaviour:place_of(id and self.internals.core.agent_with_id(id)))
end

---@return { findings: wits.Finding[], faults: string[], machines: integer, main: string }
function Checker:verdict()
  local side_effect = self.side_effect or side_effects.find(self.internals)
  local machines, findings, told = outline.machines(self.internals), { side_effect }, {}
  local mentions = read_mentions(self.internals.scene.scripts.chunks, machines)
  local function report(severity, where, format, ...)
    local text = format:format(...)
    if told[where .. text] then return end -- one function may make many machines
    told[where .. text] = true
    table.insert(findings, { severity = severity, where = where, text = text })
  end
  for _, machine in ipairs(machines) do
    local shape, edges = outline.of(machine)
    check_reach(shape, mentions, self:seen_of(machine), report)
    check_shadows(shape, edges, self:seen_of(machine), report)
  end
  self.misbehaviour:report(report)
  self.starvation:report(report)
  return { findings = findings, faults = self.faults, machines = #machines, main = self:where() }
end

return Checker
