-- A viewer with no window: specs give it events and read the words that it draws.
local Session = require "wits.app.run.session"
local Viewer = require "wits.app.workbench"
local log = require "wits.app.cli.log"
local process = require "spec.support.process"
local system = require "wits.os.system"
local text = require "wits.app.workbench.text"

local LONGEST_FRAME = 0.05 -- seconds

local Desk = {}
Desk.__index = Desk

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

--- It starts paused. `options` may hold `width`, `height`, `density` and `limits`.
function Desk.open(scene, options)
  options = options or {}
  local self = setmetatable({ events = {}, words = {}, lost = 0 }, Desk)
  self.say, log.say = log.say, function() end
  self.session =
    Session.open({ scene = scene, path = {}, set = {}, limits = options.limits }, nil, true)
  local window =
    new_window(self.events, options.width or 1280, options.height or 800, options.density or 1)
  self.viewer = Viewer.new(self.session, window)
  self.viewer:pause(true)
  self:frame()
  return self
end

function Desk:close()
  log.say = self.say
  self.session:__close()
end
Desk.__close = Desk.close

--- Leaves out the time that a slow machine loses, in which a notice would fade unread.
function Desk:steady_clock(clock)
  self.lost = math.max(self.lost, clock() - self.viewer.now - LONGEST_FRAME)
  return function() return clock() - self.lost end
end

--- Draws one frame, and notes each line of text in it with the point at its middle.
function Desk:frame()
  local draw, clock = text.draw, system.clock
  self.words, system.clock = {}, self:steady_clock(clock)
  function text.draw(screen, line, x, y, style, color)
    local right = draw(screen, line, x, y, style, color)
    local word = { text = line, color = color or style.color }
    word.x, word.y = (x + right) / 2, y + text.height(style) / 2
    table.insert(self.words, word)
    return right
  end
  local drawn, problem = xpcall(self.viewer.frame, debug.traceback, self.viewer)
  text.draw, system.clock = draw, clock
  assert(drawn, problem)
end

--- Gives the viewer events, and the frames that it needs to show what they did.
function Desk:send(...)
  table.move({ ... }, 1, select("#", ...), #self.events + 1, self.events)
  repeat
    self:frame()
  until not self.events[1]
  self:frame()
end

function Desk:key(chord)
  local name = chord:match("^ctrl%+(.+)")
  self:send({ "key", name or chord, true, name ~= nil }, { "key", name or chord, false, false })
end

function Desk:enter(line) self:send({ "text", line }, { "key", "Return", true }) end

function Desk:click_at(x, y)
  local down, up = { "button", x, y, 1, true }, { "button", x, y, 1, false }
  self:send(down, up)
end

--- The last line drawn that is this text, or else the last that matches it as a pattern.
function Desk:find(wanted)
  local match
  for i = #self.words, 1, -1 do
    local word = self.words[i]
    if word.text == wanted then return word end
    match = match or word.text:find(wanted) and word
  end
  return match or nil
end

function Desk:shown()
  local lines = {}
  for i, word in ipairs(self.words) do
    lines[i] = word.text
  end
  return table.concat(lines, "\n")
end

function Desk:await(wanted)
  return process.wait_until(function()
    self:frame()
    return self:find(wanted)
  end, function() return ("'%s' in:\n%s"):format(wanted, self:shown()) end)
end

function Desk:click(wanted)
  local word = self:find(wanted) or error(("no '%s' in:\n%s"):format(wanted, self:shown()), 2)
  self:click_at(word.x, word.y)
end

function Desk:expect(...)
  for _, wanted in ipairs { ... } do
    if not self:find(wanted) then error(("no '%s' in:\n%s"):format(wanted, self:shown()), 2) end
  end
end

function Desk:select(word)
  self:key("ctrl+f")
  self:enter(word)
end

function Desk:last_line() return self.viewer.logbook.lines[#self.viewer.logbook.lines] end

--- Runs code as the console would, and gives the log's last line.
function Desk:lua(code)
  self.viewer:edit { edit = "console", code = code, agent = self.viewer.stage.selected }
  self:frame()
  return self:last_line().text
end

function Desk:on_screen(x, y)
  local view = self.viewer.stage.camera.view
  return view.x + x * view.scale, view.y + y * view.scale
end

function Desk:step(ticks)
  self.viewer:advance(ticks)
  self:frame()
end

return Desk
