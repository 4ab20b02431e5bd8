-- The window: each frame takes events, looks for saves, runs the ticks that are due, and draws.
local Breakpoints = require "wits.app.workbench.breakpoints"
local Controls = require "wits.app.workbench.controls"
local Dock = require "wits.app.workbench.dock"
local ConsoleLog = require "wits.app.workbench.console_log"
local Pace = require "wits.app.workbench.pace"
local Viewport = require "wits.app.workbench.viewport"
local FrameCache = require "wits.app.workbench.frame_cache"
local Ui = require "wits.app.workbench.ui"
local image = require "wits.gfx.image"
local log = require "wits.app.cli.log"
local registry = require "wits.app.workbench.registry"
local system = require "wits.os.system"

local MOST_FAULTS_LOGGED = 20

---@class wits.Workbench
---@field session wits.Session
---@field connection wits.Connection the session's
---@field timeline wits.Timeline the session's
---@field window wits.Window
---@field screen wits.Image the last frame
---@field viewport wits.Viewport
---@field pace wits.Pace
---@field controls wits.Controls
---@field ui wits.Ui
---@field dock wits.Dock
---@field cache wits.FrameCache
---@field breakpoints wits.Breakpoints
---@field console_log wits.ConsoleLog
---@field now number when this frame began
---@field fault? wits.Problem what the run is paused on
---@field broken_save? wits.Problem
---@field notice? { text: string, time: number, bad: boolean? }
---@field place? string the "file:line" that the source panel shows
---@field closing? boolean
---@field lost_file? boolean whether closing left a recording or a spec unwritten
---@field covered number points at the bottom of the view that a panel hides
---@field private revealing? boolean whether the camera has yet to show the selected agent
local Workbench = { registry = registry }
Workbench.__index = Workbench

---@param session wits.Session
---@param window wits.Window
---@return wits.Workbench
function Workbench.new(session, window)
  local self = setmetatable({ session = session, window = window, covered = 0 }, Workbench)
  self.connection, self.timeline = session.connection, assert(session.timeline)
  self.connection.smooth = true
  self.screen, self.now = image.new(1, 1), system.clock()
  self.viewport, self.pace, self.controls = Viewport.new(), Pace.new(), Controls.new(self)
  self.ui, self.dock, self.console_log = Ui.new(), Dock.new(), ConsoleLog.new()
  self.cache, self.breakpoints = FrameCache.new(self), Breakpoints.new(self)
  return self
end

---@param name string a command's
function Workbench:perform(name) registry.by_name[name].perform(self) end

---Changes the world, as input, before the next tick.
---@param edit wits.Edit
function Workbench:edit(edit)
  if not self.timeline.read_only then return self.controls:edit(edit) end
  local refusal = "a recording cannot be changed"
  local just_said = self.notice and self.notice.text == refusal and self.now - self.notice.time < 1
  if not just_said then self:notify(refusal, true) end -- a drag edits in every frame
end

---Sends one of the reading requests of wits.debug.requests.
---@param question string
---@return any answer nil if there is none
function Workbench:ask(question, ...) return (self.connection:request(question, ...)) end

---@param id? integer an agent's
---@param reveal? boolean whether to bring it into view
function Workbench:select(id, reveal)
  self.viewport.selected, self.revealing = id, reveal
  if not id then self.viewport.following = false end
end

---@param where string "file:line"
function Workbench:show_source(where)
  self.place, self.dock.open.source = where, true
end

---Adds a line to the log panel.
function Workbench:record(kind, line)
  self.console_log:catch_up(self)
  local tick = self.connection.status.ticks
  self.console_log:add { kind = kind, text = line:sub(1, 2000), tick = tick }
end

---@param news string
---@param bad? boolean
function Workbench:notify(news, bad)
  self:record(bad and "error" or "news", news)
  self.notice = { text = news, time = self.now, bad = bad }
  log.say(news)
end

---@param paused boolean
function Workbench:pause(paused)
  self.pace.paused, self.pace.hurried = paused, false
  self.breakpoints:drop_passing_ones()
  if paused or not self.fault then return end
  self.fault = nil
  if not self.dock.open.inspector then self:select(nil) end
end

---@private
---@return boolean stopped by a breakpoint, or by a fault
function Workbench:stop_if_due()
  if self.connection.faults[1] then return true end
  local reason, agent = self.breakpoints:check()
  if not reason then return false end
  self:pause(true)
  self:select(agent or self.viewport.selected, true)
  self:notify(("stopped at tick %d: %s"):format(self.connection.status.ticks, reason))
  return true
end

---Goes a tick at a time, so as to stop right after the one that meets a breakpoint.
---@private
---@return integer ticks that it ran
function Workbench:advance_to_breakpoint(ticks, input)
  for tick = 1, ticks do
    self.session:advance(1, tick == 1 and input or nil)
    if self:stop_if_due() then return tick end
  end
  return ticks
end

---@param ticks integer
function Workbench:advance(ticks)
  local start = system.clock()
  self.breakpoints:post()
  if self.breakpoints.list[1] then
    ticks = self:advance_to_breakpoint(ticks, self.controls:take())
  else
    self.session:advance(ticks, self.controls:take())
  end
  self.cache:expire()
  self.pace:spent(ticks, system.clock() - start)
end

function Workbench:apply_edits()
  local edits = self.controls:take_edits()
  if not edits[1] then return end
  self.breakpoints:post()
  self.session:advance(0, edits)
  self:stop_if_due()
end

---@private
---@param news? string
---@param problem? wits.Problem
function Workbench:loaded(news, problem)
  self.broken_save, self.notice = problem, nil
  if problem then
    log.problem(problem)
    self:record("fault", problem.message)
    return log.say("the old code still runs")
  end
  if self.fault then self:pause(false) end
  self:notify(news --[[@as string]])
end

---@param settings? wits.SceneSettings in place of the command's
---@param news? string
function Workbench:restart(settings, news)
  local problem = self.timeline:restart(settings)
  if not problem then
    self.viewport.camera:reset()
    self.console_log:start_run()
  end
  self:loaded(news or "restarted", problem)
end

---@private
function Workbench:pause_on_faults()
  local faults = self.connection:take_faults()
  if not faults[1] then return end
  log.faults(faults)
  for i = 1, math.min(#faults, MOST_FAULTS_LOGGED) do
    self:record("fault", faults[i].message)
  end
  self:pause(true)
  self.fault, self.notice = faults[1], nil
  self:select(faults[1].agent or self.viewport.selected, true)
end

---@private
---@param hook "update"|"paint"|"close"
function Workbench:call_panels(hook, ...)
  for _, panel in ipairs(registry.panels) do
    if panel[hook] then panel[hook](self, ...) end
  end
end

---A pan would not hold an agent that is on the move, so the camera follows that one.
---@private
function Workbench:reveal_selection()
  local selection, camera = self.viewport.selection, self.viewport.camera
  self.revealing = false
  if not selection then return end
  if self.fault then return camera:reveal(selection.x, selection.y, self.covered) end
  if camera:shows(selection.x, selection.y) then return end
  self.viewport.following = true
  camera:centre()
end

---@private
function Workbench:fit_screen_to_window()
  local across, down, density = self.window:size()
  local width, height, old_density = self.screen:size()
  local fits = width == across / density and height == down / density and density == old_density
  if not fits then self.screen = image.new(across, down, density) end
end

---@private
function Workbench:draw(elapsed)
  self:fit_screen_to_window()
  local width, height = self.screen:size()
  local room = self.dock:arrange(registry.panels, width, height)
  if not self.fault then self.viewport.camera:undo_reveal() end
  local before = self.viewport.camera.view
  if room.width ~= before.width or room.height ~= before.height then
    elapsed, self.revealing = math.huge, true
  end
  self.viewport:draw(self.screen, self.session, {
    width = room.width,
    height = room.height,
    blend = self.pace:blend(),
    -- A camera that followed the dragged agent would run away with it.
    elapsed = self.controls.picker.dragging and 0 or elapsed,
    underlay = function(screen, view) self:call_panels("paint", screen, view) end,
  })
  self.covered, self.ui.screen = 0, self.screen
  self.dock.contents.viewport = self.viewport.content
  self.dock:draw(self, self.ui)
  self.ui:finish()
  self.window:set_typing(self.ui.typing ~= nil)
  self.window:show(self.screen)

  if self.revealing then self:reveal_selection() end
end

function Workbench:frame()
  local session, before = self.session, self.now
  self.now = system.clock()
  repeat
  until not self.controls:handle(self.window:poll())
  if session:was_edited(self.now) then self:loaded(self.timeline:reload()) end
  self:pause_on_faults()

  self:apply_edits()
  local ticks = self.pace:due(self.now - before, self.connection.status.tick)
  if ticks > 0 then self:advance(ticks) end
  if self.pace.paused then session:advance(0, self.controls:take()) end
  self:pause_on_faults()
  self.cache:expire()
  self:call_panels("update")
  self:draw(self.now - before)
end

---The first tick runs before the first frame is drawn, and needs the pointer in metres too.
---@private
function Workbench:aim_camera()
  self:fit_screen_to_window()
  local room = self.dock:arrange(registry.panels, self.screen:size())
  self.viewport:aim(self.screen, self.session, room.width, room.height)
end

---Shows frames until the user closes the window or the run reaches its length.
function Workbench:run()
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
function Workbench:close() self:call_panels("close") end

return Workbench
