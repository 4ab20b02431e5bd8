-- A scene as a command runs it: a connection, perhaps a timeline on that, and a watch on its files.
local Connection = require "wits.host.connection"
local SideEffects = require "wits.app.session.side_effects"
local Watcher = require "wits.os.watcher"
local excerpt = require "wits.app.cli.excerpt"
local installation = require "wits.app.installation"
local log = require "wits.app.cli.log"
local system = require "wits.os.system"
local tables = require "wits.tables"

local disk = require("wits.scene.sources").disk

local SOURCE_CONTEXT = 3 -- lines on each side of the one at fault
local RECORDING_CEILING = { seconds = 10, memory = 2 << 30 }

---@class wits.Session
---@field connection wits.Connection
---@field length? integer the ticks after which it is over
---@field save_to? string the file that a saved game replaces
---@field last_save? string the file that was last saved or loaded
---@field timeline? wits.Timeline
---@field side_effects wits.SideEffects
---@field private trace? wits.Trace
---@field private watcher wits.Watcher
---@field private camera? table what `draw` last asked for
---@field private stride? integer ticks that `advance_for` takes at a time
local Session = {}
Session.__index = Session

---Adds the lines round the place that the message starts with.
---@param problem wits.Problem
---@param content_of fun(file: string): string?
local function with_source(problem, content_of)
  local file, line = problem.message:match("^([^\n]-):(%d+):")
  local content = file and content_of(file)
  problem.source = content and excerpt(content, tonumber(line) --[[@as integer]], SOURCE_CONTEXT)
    or nil
  return problem
end

---A connection that has loaded nothing yet.
---@param settings wits.SceneSettings
---@param read? wits.map.Read in place of the disk
---@param watcher? wits.Watcher is told of each file that is read
---@return wits.Connection
function Session.connect(settings, read, watcher)
  watcher = watcher or Watcher.new(disk.read)
  local function saved(file) return watcher:content_of(file) end
  return Connection.new(settings, {
    library = installation.library,
    instrument = settings.instrument and ("wits.app.%s.instrument"):format(settings.instrument),
    read = function(path)
      local content, reason = (read or disk.read)(path)
      watcher:note(path, content)
      return content, reason
    end,
    quote = function(problem, source_of) return with_source(problem, source_of or saved) end,
    fail = log.fail,
  })
end

---A plain recording has its scene's limits, as the run had, and must play however slow that was.
---A host's calls and `--limit` can get round those.
---@param settings wits.SceneSettings a recording's
---@return wits.Ceiling?
local function ceiling_of(settings)
  if not (settings.host or settings.limits or settings.ceiling) then return nil end
  return tables.merged(RECORDING_CEILING, settings.ceiling or {})
end

---Ends the command if the scene does not load.
---@param settings wits.SceneSettings
---@param trace? wits.Trace
---@param timeline? boolean|wits.InputLog whether to keep one; or a recording to play
---@param read? wits.map.Read in place of the disk
---@return wits.Session
function Session.open(settings, trace, timeline, read)
  local watcher = Watcher.new(disk.read)
  local connection = Session.connect(settings, read, watcher)
  connection.client.logs_actions = timeline and true
  connection.client.trace = trace and function(record) trace:write(record) end
  local self = setmetatable({ connection = connection, trace = trace, watcher = watcher }, Session)
  if timeline then
    local recording = timeline ~= true and timeline or nil
    connection.ceiling = recording and ceiling_of(settings)
    self.timeline = require("wits.app.timeline").new(connection, recording)
  end
  self.side_effects = SideEffects.new(connection)
  local problem
  if self.timeline then
    problem = self.timeline:restart()
  else
    problem = connection:load(settings)
    if not problem then self:advance(0) end
  end
  if problem then log.fail(problem) end
  return self
end

function Session:__close()
  if self.timeline then self.timeline:close() end
  self.connection.run:close()
end

---@param seconds number
---@return integer
function Session:ticks_in(seconds)
  local tick = self.connection.status.tick
  return math.ceil(seconds / tick - 1e-6)
end

---@return boolean
function Session:is_over()
  local status = self.connection.status
  return status.finished or status.steps >= (self.length or math.huge)
end

---Stops early at a fault, and where the session is over.
---@param ticks integer
---@param input? wits.InputEvent[]
function Session:advance(ticks, input)
  if self.length then ticks = math.min(ticks, self.length - self.connection.status.steps) end
  if self.timeline then
    self.timeline:advance(ticks, input or {})
  else
    self.connection:step(ticks, input)
  end
  if self.trace then self.trace:flush() end
end

---Advances for about that much wall-clock time, going by how long the last batch of ticks took.
---@param seconds number
---@param most? integer ticks
function Session:advance_for(seconds, most)
  local stride, start = self.stride or 1, system.clock()
  local ticks = math.min(stride, most or stride)
  self:advance(ticks)
  local was_quick = system.clock() - start < seconds
  self.stride = was_quick and math.max(stride, ticks * 2) or math.max(1, ticks // 2)
end

---@param now number
---@return boolean
function Session:was_edited(now) return self.watcher:poll(now) end

---A request that calls one of the scene's callbacks, and fails if that changes a field.
---@param callback "draw"|"report"
---@param name string the request's
---@return any, wits.Problem?
function Session:observe(callback, name, ...)
  if not self.connection:request("has_callback", callback) then
    return self.connection:request(name, ...)
  end
  local arguments, answer, problem = table.pack(...), nil, nil
  local change = self.side_effects:watch(callback, function()
    answer, problem = self.connection:request(name, table.unpack(arguments, 1, arguments.n))
  end)
  if problem or not change then return answer, problem end
  local why = ("%s must not change the world, but after it %s"):format(callback, change)
  return nil, { message = self.connection:request("blame", callback, why) }
end

---@param options wits.PictureOptions
---@return wits.Picture
function Session:picture(options)
  local connection, picture, problem = self.connection, nil, nil
  options.draw = not connection.draw_failed
  if options.draw then
    picture, problem = self:observe("draw", "picture", options)
  end
  if problem then
    connection:add_fault(problem)
    connection.draw_failed, options.draw = true, false
  end
  if not picture then
    picture, problem = connection:request("picture", options)
  end
  if not picture then log.fail(problem) end
  if options.draw then self.camera = picture.camera end
  picture.camera = self.camera
  return picture
end

---@param options wits.LabelOptions
---@return wits.Label[]
---@return wits.Label? selection
function Session:labels(options)
  local labels, selection_or_problem = self.connection:request("labels", options)
  if labels then return labels, selection_or_problem end
  self.connection:add_fault(selection_or_problem)
  return {}
end

---@return { ticks: integer, hash: string, transitions: integer, report: table }?
function Session:result()
  local result, problem
  local function ask()
    result, problem = self.connection:request("result")
  end
  -- A report ends the run, so a change does no harm, unless a recording then takes its last hash.
  if self.timeline then
    self.side_effects:watch({}, ask)
  else
    ask()
  end
  if problem then self.connection:add_fault(problem) end
  return result
end

return Session
