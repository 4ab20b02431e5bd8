-- The window: each frame takes events, looks for saves, runs the ticks that are due, and draws.
local Breakpoints = require "wits.app.workbench.breakpoints"
local Controls = require "wits.app.workbench.controls"
local Dock = require "wits.app.workbench.dock"
local Logbook = require "wits.app.workbench.console_log"
local Pace = require "wits.app.workbench.pace"
local Stage = require "wits.app.workbench.stage"
local Survey = require "wits.app.workbench.frame_cache"
local Ui = require "wits.app.workbench.ui"
local image = require "wits.gfx.image"
local log = require "wits.app.cli.log"
local parts = require "wits.app.workbench.registry"
local system = require "wits.os.system"

local MOST_FAULTS_LOGGED = 20

---@class wits.Viewer
---@field session wits.Session
---@field timeline wits.Timeline the session's
---@field window wits.Window
---@field screen wits.Image the last frame
---@field stage wits.Stage
---@field pace wits.Pace
---@field controls wits.Controls
---@field ui wits.Ui
---@field dock wits.Dock
---@field survey wits.Survey
---@field breakpoints wits.Breakpoints
---@field logbook wits.Logbook
---@field now number when this frame began
---@field fault? wits.Problem what the run is paused on
---@field broken_save? wits.Problem
---@field notice? { text: string, time: number, bad: boolean? }
---@field place? string the "file:line" that the source panel shows
---@field closing? boolean
---@field lost_file? boolean whether closing left a recording or a spec unwritten
---@field covered number points at the bottom of the view that a panel hides
---@field private revealing? boolean whether the camera has yet to show the selected agent
local Viewer = { parts = parts }
Viewer.__index = Viewer

---@param session wits.Session
---@param window wits.Window
---@return wits.Viewer
function Viewer.new(session, window)
  local self = setmetatable({ session = session, window = window, covered = 0 }, Viewer)
  self.timeline, session.smooth = assert(session.timeline), true
  self.screen, self.now = image.new(1, 1), system.clock()
  self.stage, self.pace, self.controls = Stage.new(), Pace.new(), Controls.new(self)
  self.ui, self.dock, self.logbook = Ui.new(), Dock.new(), Logbook.new()
  self.survey, self.breakpoints = Survey.new(self), Breakpoints.new(self)
  return self
end

---@param name string a command's
function Viewer:perform(name) parts.by_name[name].perform(self) end

---Changes the world, as input, before the next tick.
---@param edit wits.Edit
function Viewer:edit(edit)
  if not self.timeline.sealed then return self.controls:edit(edit) end
  local refusal = "a recording cannot be changed"
  local just_said = self.notice and self.notice.text == refusal and self.now - self.notice.time < 1
  if not just_said then self:notify(refusal, true) end -- a drag edits in every frame
end

---Asks one of the questions of wits.run.inspection, which change nothing.
---@param question string
---@return any answer nil if there is none
function Viewer:ask(question, ...) return (self.session:request("inspect", question, ...)) end

---@param id? integer an agent's
---@param reveal? boolean whether to bring it into view
function Viewer:select(id, reveal)
  self.stage.selected, self.revealing = id, reveal
  if not id then self.stage.following = false end
end

---@param where string "file:line"
function Viewer:show_source(where)
  self.place, self.dock.open.source = where, true
end

---Adds a line to the log panel.
function Viewer:record(kind, line)
  self.logbook:catch_up(self)
  self.logbook:add { kind = kind, text = line:sub(1, 2000), tick = self.session.status.ticks }
end

---@param news string
---@param bad? boolean
function Viewer:notify(news, bad)
  self:record(bad and "error" or "news", news)
  self.notice = { text = news, time = self.now, bad = bad }
  log.say(news)
end

---@param paused boolean
function Viewer:pause(paused)
  self.pace.paused, self.pace.hurried = paused, false
  self.breakpoints:drop_passing_ones()
  if paused or not self.fault then return end
  self.fault = nil
  if not self.dock.open.inspector then self:select(nil) end
end

---@private
---@return boolean stopped by a breakpoint, or by a fault
function Viewer:stop_if_due()
  if self.session.faults[1] then return true end
  local reason, agent = self.breakpoints:check()
  if not reason then return false end
  self:pause(true)
  self:select(agent or self.stage.selected, true)
  self:notify(("stopped at tick %d: %s"):format(self.session.status.ticks, reason))
  return true
end

---Goes a tick at a time, so as to stop right after the one that meets a breakpoint.
---@private
---@return integer ticks that it ran
function Viewer:advance_watchfully(ticks, input)
  for tick = 1, ticks do
    self.session:advance(1, tick == 1 and input or nil)
    if self:stop_if_due() then return tick end
  end
  return ticks
end

---@param ticks integer
function Viewer:advance(ticks)
  local start = system.clock()
  self.breakpoints:post()
  if self.breakpoints.list[1] then
    ticks = self:advance_watchfully(ticks, self.controls:take())
  else
    self.session:advance(ticks, self.controls:take())
  end
  self.survey:expire()
  self.pace:spent(ticks, system.clock() - start)
end

function Viewer:apply_edits()
  local edits = self.controls:take_edits()
  if not edits[1] then return end
  self.breakpoints:post()
  self.session:advance(0, edits)
  self:stop_if_due()
end

---@private
---@param news? string
---@param problem? wits.Problem
function Viewer:loaded(news, problem)
  self.broken_save, self.notice = problem, nil
  if problem then
    log.problem(problem)
    self:record("fault", problem.message)
    return log.say("the old code still runs")
  end
  if self.fault then self:pause(false) end
  self:notify(news --[[@as string]])
end

function Viewer:restart()
  local restarted, problem = self.session:restart()
  if restarted then
    self.stage.camera:reset()
    self.logbook:turn_page()
  end
  self:loaded("restarted", problem)
end

---@private
function Viewer:pause_on_faults()
  local faults = self.session:take_faults()
  if not faults[1] then return end
  log.faults(faults)
  for i = 1, math.min(#faults, MOST_FAULTS_LOGGED) do
    self:record("fault", faults[i].message)
  end
  self:pause(true)
  self.fault, self.notice = faults[1], nil
  self:select(faults[1].agent or self.stage.selected, true)
end

---@private
---@param hook "update"|"paint"|"close"
function Viewer:tell_panels(hook, ...)
  for _, panel in ipairs(parts.panels) do
    if panel[hook] then panel[hook](self, ...) end
  end
end

---A pan would not hold an agent that is on the move, so the camera follows that one.
---@private
function Viewer:reveal_selection()
  local selection, camera = self.stage.selection, self.stage.camera
  self.revealing = false
  if not selection then return end
  if self.fault then return camera:reveal(selection.x, selection.y, self.covered) end
  if camera:shows(selection.x, selection.y) then return end
  self.stage.following = true
  camera:centre()
end

---@private
function Viewer:fit_screen_to_window()
  local across, down, density = self.window:size()
  local width, height, old_density = self.screen:size()
  local fits = width == across / density and height == down / density and density == old_density
  if not fits then self.screen = image.new(across, down, density) end
end

---@private
function Viewer:draw(elapsed)
  self:fit_screen_to_window()
  local width, height = self.screen:size()
  local room = self.dock:arrange(parts.panels, width, height)
  local before = self.stage.camera.view
  if room.width ~= before.width or room.height ~= before.height then
    elapsed, self.revealing = math.huge, true
  end
  self.stage:draw(self.screen, self.session, {
    width = room.width,
    height = room.height,
    blend = self.pace:blend(),
    -- A camera that followed the agent in hand would run away with it.
    elapsed = self.controls.hand.dragging and 0 or elapsed,
    underlay = function(screen, view) self:tell_panels("paint", screen, view) end,
  })
  self.covered, self.ui.screen = 0, self.screen
  self.dock:draw(self, self.ui)
  self.ui:finish()
  self.window:set_typing(self.ui.typing ~= nil)
  self.window:show(self.screen)

  if self.revealing then self:reveal_selection() end
end

function Viewer:frame()
  local session, before = self.session, self.now
  self.now = system.clock()
  repeat
  until not self.controls:handle(self.window:poll())
  if session:was_edited(self.now) then self:loaded(session:reload()) end
  self:pause_on_faults()

  self:apply_edits()
  local ticks = self.pace:due(self.now - before, session.status.tick)
  if ticks > 0 then self:advance(ticks) end
  if self.pace.paused then session:advance(0, self.controls:take()) end
  self:pause_on_faults()
  self.survey:expire()
  self:tell_panels("update")
  self:draw(self.now - before)
end

---The first tick runs before the first frame is drawn, and needs the pointer in metres too.
---@private
function Viewer:aim_camera()
  self:fit_screen_to_window()
  local room = self.dock:arrange(parts.panels, self.screen:size())
  self.stage:aim(self.session, room.width, room.height)
end

---Shows frames until the user closes the window or the run reaches its length.
function Viewer:run()
  self:aim_camera()
  local due = system.clock()
  repeat
    self:frame()
    due = math.max(due + 1 / self.window:refresh_rate(), system.clock())
    system.sleep(due - system.clock())
    local over = self.session.length and self.session:is_over()
  until self.closing or over or system.signal()
end

---Once the window has gone.
function Viewer:close() self:tell_panels("close") end

return Viewer
