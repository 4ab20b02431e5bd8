-- Picks agents with the pointer, and drags them.

local SLACK, THRESHOLD = 6, 5 -- points: round an agent, and before a click becomes a drag

---@class wits.Picker
---@field dragging? boolean
---@field private workbench wits.Workbench
---@field private held? { id: integer, from: table, dx: number, dy: number }
---@field private put? wits.Edit the last move
local Picker = {}
Picker.__index = Picker

---@param workbench wits.Workbench
---@return wits.Picker
function Picker.new(workbench) return setmetatable({ workbench = workbench }, Picker) end

---A scene that reads the pointer keeps its clicks, unless the user is plainly debugging.
---@param ctrl? boolean
---@return boolean taken
function Picker:press(ctrl)
  local workbench = self.workbench
  local debugging = ctrl or workbench.pace.paused or workbench.dock.open.inspector
  if not debugging and workbench:ask("reads_pointer") then return false end
  local pointer, camera = workbench.ui.pointer, workbench.viewport.camera
  local x, y = camera:to_world(pointer.x, pointer.y)
  local agent = workbench:ask("pick", x, y, SLACK / camera.view.scale)
  if agent or ctrl then workbench:select(agent and agent.id) end
  self.held = agent and { id = agent.id, from = pointer, dx = agent.x - x, dy = agent.y - y }
  return agent ~= nil or ctrl == true
end

---Holds the agent under the pointer. Call it every frame.
function Picker:hold()
  local workbench, held = self.workbench, self.held
  if not held then return end
  local pointer = workbench.ui.pointer
  local moved = math.abs(pointer.x - held.from.x) + math.abs(pointer.y - held.from.y)
  self.dragging = self.dragging or moved > THRESHOLD
  local x, y = workbench.viewport.camera:to_world(pointer.x, pointer.y)
  local move, put = { edit = "move", agent = held.id, x = x + held.dx, y = y + held.dy }, self.put
  local is_there = workbench.pace.paused and put and put.x == move.x and put.y == move.y
  if not self.dragging or is_there then return end
  self.put = move
  workbench:edit(move)
end

function Picker:release()
  self:hold()
  if self.held and not self.dragging then self.workbench.dock.open.inspector = true end
  self.held, self.dragging, self.put = nil, nil, nil
end

return Picker
