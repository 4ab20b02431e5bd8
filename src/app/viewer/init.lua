-- The window: each frame takes events, looks for saves, runs the ticks that are due, and draws.
local Controls = require "wits.app.viewer.controls"
local Dock = require "wits.app.viewer.dock"
local Pace = require "wits.app.viewer.pace"
local Stage = require "wits.app.viewer.stage"
local Ui = require "wits.app.viewer.ui"
local image = require "wits.platform.image"
local log = require "wits.app.log"
local parts = require "wits.app.viewer.parts"
local system = require "wits.platform.system"

---@class wits.Viewer
---@field session wits.Session
---@field window wits.Window
---@field screen wits.Image the last frame
---@field stage wits.Stage
---@field pace wits.Pace
---@field controls wits.Controls
---@field ui wits.Ui
---@field dock wits.Dock
---@field now number when this frame began
---@field fault? wits.Problem what the run is paused on
---@field broken_save? wits.Problem
---@field notice? { text: string, time: number }
---@field closing? boolean
---@field covered number points at the bottom of the view that a panel hides
---@field private revealing? boolean whether the camera has yet to show the selected agent
local Viewer = { parts = parts }
Viewer.__index = Viewer

---@param session wits.Session
---@param window wits.Window
---@return wits.Viewer
function Viewer.new(session, window)
  local self = setmetatable({ session = session, window = window, covered = 0 }, Viewer)
  session.smooth = true
  self.screen, self.now = image.new(1, 1), system.clock()
  self.stage, self.pace, self.controls = Stage.new(), Pace.new(), Controls.new(self)
  self.ui, self.dock = Ui.new(), Dock.new()
  return self
end

---@param name string a command's
function Viewer:perform(name) parts.by_name[name].perform(self) end

---Changes the world, as input, before the next tick.
---@param edit wits.Edit
function Viewer:edit(edit) self.controls:edit(edit) end

---@param news string
function Viewer:notify(news)
  self.notice = { text = news, time = self.now }
  log.say(news)
end

---@param paused boolean
function Viewer:pause(paused)
  self.pace.paused = paused
  if self.fault and not paused then
    self.fault, self.stage.selected = nil, nil
  end
end

---@param ticks integer
function Viewer:advance(ticks)
  local start = system.clock()
  self.session:advance(ticks, self.controls:take())
  self.pace:spent(ticks, system.clock() - start)
end

---@private
---@param news? string
---@param problem? wits.Problem
function Viewer:loaded(news, problem)
  self.broken_save, self.notice = problem, nil
  if problem then
    log.problem(problem)
    return log.say("the old code still runs")
  end
  if self.fault then self:pause(false) end
  self:notify(news --[[@as string]])
end

function Viewer:restart()
  local restarted, problem = self.session:restart()
  if restarted then self.stage.camera:reset() end
  self:loaded("restarted", problem)
end

---@private
function Viewer:pause_on_faults()
  local faults = self.session:take_faults()
  if not faults[1] then return end
  log.faults(faults)
  self:pause(true)
  self.fault, self.notice = faults[1], nil
  self.stage.selected, self.revealing = faults[1].agent, true
end

---@private
function Viewer:draw(elapsed)
  local pixels_across, pixels_down, density = self.window:size()
  local width, height, old_density = self.screen:size()
  if
    width ~= pixels_across / density
    or height ~= pixels_down / density
    or density ~= old_density
  then
    self.screen = image.new(pixels_across, pixels_down, density)
    width, height = self.screen:size()
  end
  local room = self.dock:arrange(parts.panels, width, height)
  local frame =
    { width = room.width, height = room.height, blend = self.pace:blend(), elapsed = elapsed }
  self.stage:draw(self.screen, self.session, frame)
  self.covered, self.ui.screen = 0, self.screen
  self.dock:draw(self, self.ui)
  self.ui:finish()
  self.window:set_typing(self.ui.typing ~= nil)
  self.window:show(self.screen)

  local selection = self.revealing and self.stage.selection
  if selection then self.stage.camera:reveal(selection.x, selection.y, self.covered) end
  self.revealing = false
end

function Viewer:frame()
  local session, before = self.session, self.now
  self.now = system.clock()
  repeat
  until not self.controls:handle(self.window:poll())
  if session:was_edited(self.now) then self:loaded(session:reload()) end
  self:pause_on_faults()

  session:keep_checkpoint()
  local edits = self.controls:take_edits()
  if edits[1] then session:advance(0, edits) end
  local ticks = self.pace:due(self.now - before, session.status.tick)
  if ticks > 0 then self:advance(ticks) end
  if self.pace.paused then session:advance(0, self.controls:take()) end
  self:pause_on_faults()
  for _, panel in ipairs(parts.panels) do
    if panel.update then panel.update(self) end
  end
  self:draw(self.now - before)
end

---Shows frames until the user closes the window or the run reaches its length.
function Viewer:run()
  local due = system.clock()
  repeat
    self:frame()
    due = math.max(due + 1 / self.window:refresh_rate(), system.clock())
    system.sleep(due - system.clock())
    local over = self.session.length and self.session:is_over()
  until self.closing or over or system.signal()
end

return Viewer
