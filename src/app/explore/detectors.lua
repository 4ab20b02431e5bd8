-- Listens to a world for all that exploring reports: faults, what `wits check` advises on, each
-- `sometimes` that comes true, and the parts of machines that are used.
local Misbehaviour = require "wits.app.check.misbehaviour"
local Starvation = require "wits.app.check.starvation"
local faults = require "wits.faults"
local on_first_use = require "wits.debug.first_uses"
local outline = require "wits.machine.outline"
local properties = require "wits.scene.properties"

-- Steps. Starvation is a matter of proportions, which a shorter run says little about.
local BETWEEN_VERDICTS = 1800
local HECTIC, RECENT = 5, 150 -- so many changes of input in so many steps explain any flapping

---@class wits.Sighting
---@field kind "fault"|"advice"|"sometimes"
---@field cause string the same for all sightings of one thing
---@field message string for a `sometimes`, its name
---@field step integer
---@field property? string
---@field overran? boolean
---@field in_sometimes? boolean whether it is an error in one, which no other kind of run calls

---@class wits.Detectors
---@field sightings wits.Sighting[] since the last `clear`
---@field parts table<string, integer> likewise: the step at which each was first used on this line
---@field faulted? boolean
---@field private internals wits.Internals
---@field private misbehaviour wits.Misbehaviour
---@field private starvation wits.Starvation
---@field private inputs integer[] the steps of the latest changes of input, as a ring
---@field private oldest integer where in that
---@field private told table<string, true> causes
local Detectors = {}
Detectors.__index = Detectors

---One line of a script is one cause, whatever values its message has.
---@param message string
---@return string
function Detectors.cause_of(message)
  return message:match "^[^\n]-:%d+:" or message:gsub(" %b()$", ""):gsub("%d+", "")
end

---@private
---@param sighting table a wits.Sighting without its step
function Detectors:add(sighting)
  if self.told[sighting.cause] then return end
  sighting.step, self.told[sighting.cause] = self.internals.core.steps(), true
  table.insert(self.sightings, sighting)
end

---@param message string
---@param kind? wits.FaultKind
---@param property? string
function Detectors:add_fault(message, kind, property)
  self.faulted = true
  -- The clock stops a loop at any of its lines.
  local cause = kind == "time" and "overrun in " .. (message:match "state '.*'" or "update")
  local is_false = property and message:find(property .. " does not hold", 1, true)
  self:add {
    kind = "fault",
    cause = cause or is_false and property or Detectors.cause_of(message),
    message = message,
    property = is_false and property or nil,
    overran = kind == "time" or nil,
    in_sometimes = property and property:find "^sometimes" and true,
  }
end

---A part is its machine's name, its kind and what tells it from the others, on three lines.
---@private
function Detectors:listen_for_parts()
  local positions = setmetatable({}, { __mode = "k" })
  local function index(machine)
    for position, edge in ipairs(select(2, outline.of(machine))) do
      positions[edge] = position
    end
  end
  for _, machine in ipairs(self.internals.scene.machines) do
    index(machine)
  end
  on_first_use(self.internals, "parts", function(machine, kind, part, label)
    if kind == "edge" and not positions[part] then index(machine) end
    local name = kind == "edge" and positions[part] or label and part .. "\t" .. label or part
    self.parts[("%s\n%s\n%s"):format(machine.name, kind, name)] = self.internals.core.steps()
  end)
end

---@param internals wits.Internals
---@return wits.Detectors
function Detectors.attach(internals)
  local misbehaviour, starvation = Misbehaviour.new(internals), Starvation.new(internals)
  local self = { internals = internals, misbehaviour = misbehaviour, starvation = starvation }
  self.told, self.sightings, self.parts, self.inputs, self.oldest = {}, {}, {}, {}, 1
  setmetatable(self, Detectors)
  faults.listen(internals, function(fault, ...) self:add_fault(fault.message, ...) end)
  internals.tracer:set("explore", function(record, edge, agent, machine)
    misbehaviour:note_record(record, edge, agent, machine)
    starvation:note(record, agent, machine)
  end)
  function internals.on_sometimes(name)
    self:add { kind = "sometimes", cause = "sometimes " .. name, message = name }
  end
  properties.install(internals, internals.scene.scripts.definition)
  self:listen_for_parts()
  return self
end

---@param step integer at which the input changes
function Detectors:note_input(step)
  self.inputs[self.oldest], self.oldest = step, self.oldest % HECTIC + 1
end

---@param cause string
---@return boolean sighted since the last `clear`
function Detectors:has_sighted(cause)
  for _, sighting in ipairs(self.sightings) do
    if sighting.cause == cause then return true end
  end
  return false
end

---It is no fault of the scripts if a player dithers or walks into a wall, or if followers with no
---brain jostle round a player who stands still.
---@private
---@param agent wits.Agent that has misbehaved
---@param player wits.Agent
---@return boolean
function Detectors:is_due_to(agent, player)
  if agent == player then return true end
  if not agent:exists() or agent:state() then return false end
  return select(2, agent:order()) == player and self.internals.core.blockage(agent) == "agent"
end

---Call once or twice a second.
---@param players wits.Agent[]
function Detectors:look(players)
  self.misbehaviour:look_for_blocked()
  local step = self.internals.core.steps()
  local is_hectic = self.inputs[HECTIC] and step - self.inputs[self.oldest] < RECENT
  for _, case in ipairs(self.misbehaviour.cases) do
    if is_hectic and case.kind == "flaps" then self.told[case.key] = true end
    for _, player in ipairs(players) do
      self.told[case.key] = self.told[case.key] or self:is_due_to(case.agent, player) or nil
    end
    if not self.told[case.key] then
      self:add { kind = "advice", cause = case.key, message = case.where .. ": " .. case.text }
    end
  end
  if step % BETWEEN_VERDICTS ~= 0 then return end
  self.starvation:report(function(_, where, format, label, ...)
    local message = where .. ": " .. format:format(label, ...)
    self:add { kind = "advice", cause = where .. " starves " .. label, message = message }
  end)
end

function Detectors:clear()
  self.sightings, self.parts = {}, {}
end

return Detectors
