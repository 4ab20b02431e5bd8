-- What several panels want to know of the run, asked for at most once a frame.

---An outline, with indexes.
---@class wits.KnownMachine: wits.Outline
---@field positions table<string, integer> of the states, by name
---@field edges_from table<integer, integer[]> positions of edges by their state's, or 0

---@class wits.Survey
---@field unfolded table<string, boolean> the rows of fields that are open
---@field private viewer wits.Viewer
---@field private versions integer[]
---@field private known wits.KnownMachine[]
---@field private last? wits.Dossier
---@field private gone boolean
---@field private asked table<string, any> in this frame
local Survey = {}
Survey.__index = Survey

---@param viewer wits.Viewer
---@return wits.Survey
function Survey.new(viewer)
  local self = { viewer = viewer, unfolded = {}, versions = {}, known = {}, asked = {} }
  return setmetatable(self, Survey)
end

---The run may have changed.
function Survey:expire() self.asked = {} end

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
function Survey:machines()
  if self.asked.machines then return self.known end
  local versions, known = {}, {}
  for i, answer in ipairs(self.viewer:ask("machines", self.versions) or {}) do
    versions[i], known[i] =
      answer.version, answer.outline and indexed(answer.outline) or self.known[i]
  end
  self.asked.machines, self.versions, self.known = true, versions, known
  return known
end

---The selected agent. One that has despawned is as it was last seen, without its mind.
---@return wits.Dossier?
---@return boolean gone
function Survey:dossier()
  local id = self.viewer.stage.selected
  if not id then return nil, false end
  if self.asked.dossier ~= id then
    local dossier = self.viewer:ask("dossier", id, self.unfolded)
    self.last = dossier or self.last and self.last.id == id and self.last or nil
    self.asked.dossier, self.gone = id, not dossier
    local mind = self.gone and self.last and self.last.mind
    if mind then
      self.last.last_machine, self.last.mind = self.known[mind.machine], nil
    end
  end
  return self.last, self.gone
end

---The selected agent's.
---@return wits.KnownMachine?
---@return wits.MindView mind
function Survey:brain()
  local dossier = self:dossier()
  local mind = dossier and dossier.mind
  return mind and self:machines()[mind.machine], mind --[[@as wits.MindView]]
end

return Survey
