-- What several panels want to know of the run, asked for at most once a frame.
local state_colors = require "wits.app.workbench.state_colors"

---An outline, with indexes.
---@class wits.KnownMachine: wits.Outline
---@field positions table<string, integer> of the states, by name
---@field edges_from table<integer, integer[]> positions of edges by their state's, or 0
---@field colors table<string, integer> of its states and actions, by name

---@class wits.FrameCache
---@field unfolded table<string, boolean> the rows of fields that are open
---@field colors wits.MachineColors[] as of the last call of `machines`
---@field private workbench wits.Workbench
---@field private versions integer[]
---@field private known wits.KnownMachine[]
---@field private last? wits.AgentInfo
---@field private gone boolean
---@field private asked table<string|integer, any> in this frame
local FrameCache = {}
FrameCache.__index = FrameCache

---@param workbench wits.Workbench
---@return wits.FrameCache
function FrameCache.new(workbench)
  local self = { workbench = workbench, unfolded = {}, versions = {}, known = {}, asked = {} }
  self.colors = {}
  return setmetatable(self, FrameCache)
end

---The run may have changed.
function FrameCache:expire() self.asked = {} end

---@param machine wits.Outline
---@return wits.KnownMachine
local function indexed(machine)
  ---@cast machine wits.KnownMachine
  machine.positions, machine.edges_from = {}, { [0] = {} }
  for position, state in ipairs(machine.states) do
    machine.positions[state.name], machine.edges_from[position] = position, {}
  end
  for position, edge in ipairs(machine.edges) do
    table.insert(machine.edges_from[machine.positions[edge.from] or 0], position)
  end
  return machine
end

---The machines in use. Each stays the same table until it is edited or reloaded.
---@return wits.KnownMachine[]
function FrameCache:machines()
  if self.asked.machines then return self.known end
  local versions, known, has_changed = {}, {}, false
  for i, answer in ipairs(self.workbench:ask("machines", self.versions) or {}) do
    versions[i], known[i] =
      answer.version, answer.outline and indexed(answer.outline) or self.known[i]
    has_changed = has_changed or answer.outline ~= nil
  end
  if has_changed then self.colors = state_colors.assign(known) end
  self.asked.machines, self.versions, self.known = true, versions, known
  return known
end

---Counting takes a pass over all the agents.
---@param machine integer its position
---@return table? activity as the request gives it
function FrameCache:activity(machine)
  self.asked[machine] = self.asked[machine] or self.workbench:ask("activity", machine)
  return self.asked[machine]
end

---The selected agent. One that has despawned is as it was last seen, without its brain.
---@return wits.AgentInfo?
---@return boolean gone
function FrameCache:agent_info()
  local id = self.workbench.viewport.selected
  if not id then return nil, false end
  if self.asked.info ~= id then
    local info = self.workbench:ask("agent_info", id, self.unfolded)
    self.last = info or self.last and self.last.id == id and self.last or nil
    self.asked.info, self.gone = id, not info
    local brain = self.gone and self.last and self.last.mind
    if brain then
      self.last.last_machine, self.last.mind = self.known[brain.machine], nil
    end
  end
  return self.last, self.gone
end

---The selected agent's.
---@return wits.KnownMachine?
---@return wits.MindView brain
function FrameCache:brain()
  local info = self:agent_info()
  local brain = info and info.mind
  return brain and self:machines()[brain.machine], brain --[[@as wits.MindView]]
end

return FrameCache
