-- Picks agents with the pointer, and drags them.

local SLACK, THRESHOLD = 6, 5 -- points: round an agent, and before a click becomes a drag

---@class wits.Hand
---@field dragging? boolean
---@field private viewer wits.Viewer
---@field private grasp? { id: integer, from: table, dx: number, dy: number }
---@field private put? wits.Edit the last move
local Hand = {}
Hand.__index = Hand

---@param viewer wits.Viewer
---@return wits.Hand
function Hand.new(viewer) return setmetatable({ viewer = viewer }, Hand) end

---A scene that reads the pointer keeps its clicks, unless the user is plainly debugging.
---@param ctrl? boolean
---@return boolean taken
function Hand:press(ctrl)
  local viewer = self.viewer
  local debugging = ctrl or viewer.pace.paused or viewer.dock.open.inspector
  if not debugging and viewer:ask("reads_pointer") then return false end
  local pointer, camera = viewer.ui.pointer, viewer.stage.camera
  local x, y = camera:to_world(pointer.x, pointer.y)
  local agent = viewer:ask("pick", x, y, SLACK / camera.view.scale)
  if agent or ctrl then viewer:select(agent and agent.id) end
  self.grasp = agent and { id = agent.id, from = pointer, dx = agent.x - x, dy = agent.y - y }
  return agent ~= nil or ctrl == true
end

---Holds the agent under the pointer. Call it every frame.
function Hand:hold()
  local viewer, grasp = self.viewer, self.grasp
  if not grasp then return end
  local pointer = viewer.ui.pointer
  local moved = math.abs(pointer.x - grasp.from.x) + math.abs(pointer.y - grasp.from.y)
  self.dragging = self.dragging or moved > THRESHOLD
  local x, y = viewer.stage.camera:to_world(pointer.x, pointer.y)
  local move, put =
    { edit = "move", agent = grasp.id, x = x + grasp.dx, y = y + grasp.dy }, self.put
  local is_there = viewer.pace.paused and put and put.x == move.x and put.y == move.y
  if not self.dragging or is_there then return end
  self.put = move
  viewer:edit(move)
end

function Hand:release()
  self:hold()
  if self.grasp and not self.dragging then self.viewer.dock.open.inspector = true end
  self.grasp, self.dragging, self.put = nil, nil, nil
end

return Hand
