-- A workbench with no window: specs give it events and read the words that it draws.
local Session = require "wits.app.session"
local Workbench = require "wits.app.workbench"
local log = require "wits.app.cli.log"
local process = require "spec.support.process"
local system = require "wits.os.system"
local text = require "wits.app.workbench.text"

local LONGEST_FRAME = 0.05 -- seconds
local LAYING_OUT = "Laying out…"

local Driver = {}
Driver.__index = Driver

local function new_window(events, width, height, density)
  local function nothing() end
  return {
    size = function() return width * density, height * density, density end,
    poll = function() return table.unpack(table.remove(events, 1) or {}) end,
    clipboard = function() return "pasted" end,
    show = nothing,
    set_typing = nothing,
  }
end

--- It starts paused. `options` may hold `width`, `height`, `density` and `limits`, or a `session`
--- in place of the scene.
function Driver.open(scene, options)
  options = options or {}
  local self = setmetatable({ events = {}, words = {}, lost = 0 }, Driver)
  self.say, log.say = log.say, function() end
  self.session = options.session
    or Session.open({ scene = scene, path = {}, set = {}, limits = options.limits }, nil, true)
  local window =
    new_window(self.events, options.width or 1280, options.height or 800, options.density or 1)
  self.workbench = Workbench.new(self.session, window)
  self.workbench:pause(true)
  self:frame()
  return self
end

function Driver:close()
  log.say = self.say
  self.session:__close()
end
Driver.__close = Driver.close

--- Leaves out the time that a slow machine loses, in which a notice would fade unread.
function Driver:steady_clock(clock)
  self.lost = math.max(self.lost, clock() - self.workbench.now - LONGEST_FRAME)
  return function() return clock() - self.lost end
end

--- Draws one frame, and notes each line of text in it with the point at its middle.
function Driver:draw()
  local draw, clock = text.draw, system.clock
  self.words, system.clock = {}, self:steady_clock(clock)
  function text.draw(screen, line, x, y, style, color)
    local right = draw(screen, line, x, y, style, color)
    local word = { text = line, color = color or style.color }
    word.x, word.y = (x + right) / 2, y + text.height(style) / 2
    table.insert(self.words, word)
    return right
  end
  local drawn, problem = xpcall(self.workbench.frame, debug.traceback, self.workbench)
  text.draw, system.clock = draw, clock
  assert(drawn, problem)
end

--- Panes move when Graphviz answers, so a click aimed before that would miss on a slow machine.
function Driver:frame()
  self:draw()
  if not self:find(LAYING_OUT) then return end
  process.wait_until(function()
    self:draw()
    return not self:find(LAYING_OUT)
  end, function() return "the diagram" end)
  self:draw()
end

--- Gives the workbench events, and the frames that it needs to show what they did.
function Driver:send(...)
  table.move({ ... }, 1, select("#", ...), #self.events + 1, self.events)
  repeat
    self:frame()
  until not self.events[1]
  self:frame()
end

function Driver:key(chord)
  local name = chord:match("^ctrl%+(.+)")
  self:send({ "key", name or chord, true, name ~= nil }, { "key", name or chord, false, false })
end

function Driver:enter(line) self:send({ "text", line }, { "key", "Return", true }) end

function Driver:click_at(x, y)
  local down, up = { "button", x, y, 1, true }, { "button", x, y, 1, false }
  self:send(down, up)
end

--- The last line drawn that is this text, or else the last that matches it as a pattern.
function Driver:find(wanted)
  local match
  for i = #self.words, 1, -1 do
    local word = self.words[i]
    if word.text == wanted then return word end
    match = match or word.text:find(wanted) and word
  end
  return match or nil
end

function Driver:shown()
  local lines = {}
  for i, word in ipairs(self.words) do
    lines[i] = word.text
  end
  return table.concat(lines, "\n")
end

function Driver:await(wanted)
  return process.wait_until(function()
    self:frame()
    return self:find(wanted)
  end, function() return ("'%s' in:\n%s"):format(wanted, self:shown()) end)
end

function Driver:click(wanted)
  local word = self:find(wanted) or error(("no '%s' in:\n%s"):format(wanted, self:shown()), 2)
  self:click_at(word.x, word.y)
end

function Driver:expect(...)
  for _, wanted in ipairs { ... } do
    if not self:find(wanted) then error(("no '%s' in:\n%s"):format(wanted, self:shown()), 2) end
  end
end

function Driver:select(word)
  self:key("ctrl+f")
  self:enter(word)
end

function Driver:last_line()
  return self.workbench.console_log.lines[#self.workbench.console_log.lines]
end

--- Runs code as the console would, and gives the log's last line.
function Driver:lua(code)
  self.workbench:edit { edit = "console", code = code, agent = self.workbench.viewport.selected }
  self:frame()
  return self:last_line().text
end

function Driver:on_screen(x, y)
  local view = self.workbench.viewport.camera.view
  return view.x + x * view.scale, view.y + y * view.scale
end

function Driver:step(ticks)
  self.workbench:advance(ticks)
  self:frame()
end

return Driver
