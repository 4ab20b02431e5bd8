-- Records a world inside its host, for `wits replay` to play with no host.
--
-- Control passes back and forth between the host and the scripts. Whatever changes in a watched
-- table while the host has it is the host's assignment, and is written when control passes back.
-- The game goes on whatever happens here: a failure only ends the recording.
local Objects = require "wits.recording.objects"
local Output = require "wits.recording.output"
local Variables = require "wits.recording.variables"
local Watch = require "wits.recording.watch"
local calls = require "wits.recording.calls"
local core = require "wits.core"
local faults = require "wits.faults"
local interception = require "wits.recording.interception"
local journals = require "wits.journal"
local misuse = require "wits.misuse"
local paths = require "wits.paths"
local tables = require "wits.tables"

-- Looking at every table at every call would take quadratic time in a crowd. So past these many
-- looks in one step, a call looks only at a few tables that its arguments and the globals lead to.
local MOST_LOOKS, FEW_TABLES = 2000000, 32
-- Most of a host's functions assign nothing further off than that, and they share far fewer looks.
-- To tell the others, each also has a credit of looks, which has no end once it has done so.
local SHARED_LOOKS, CREDIT = 4096, 400000

local NO_VALUES = { n = 0 }

---A game that loads a save may not have collected its last world, which must not write into the new
---recording. A weak key, unlike a weak value, stays until its finalizer has run.
---@type table<wits.HostRecorder, string>
local paths_in_use = setmetatable({}, { __mode = "k" })

---@class wits.HostRecorder
---@field journal wits.Journal
---@field objects wits.RecordedObjects
---@field variables wits.RecordedVariables
---@field questions integer the host's functions that are running
---@field account { credit: number } that of the latest of them
---@field private accounts table<function|string, { credit: number }>
---@field callbacks table<function, function> what the host gets for each function of a script's
---@field private output wits.RecordingOutput
---@field private internals? wits.Internals
---@field private options table as the replay has them
---@field private globals table
---@field private depth integer calls into scripts since the host last had control
---@field private focus wits.Values the arguments of the call under way
---@field private looks integer[] at tables in this step: between steps, and in the host's functions
---@field private last_watched? integer the latest agent's id, once the host can reach agents
---@field private last_kept integer the latest id of those that the replay keeps
---@field private started? boolean
---@field private failure? any
local Recorder = {}
Recorder.__index = Recorder

---@param path string
---@return wits.HostRecorder
function Recorder.new(path)
  local journal = journals.new()
  local output, reason = Output.new(path, journal)
  if not output then misuse.raise("cannot record to '%s': %s", path, reason) end
  local self = { journal = journal, output = output, depth = 0, questions = 0, looks = { 0, 0 } }
  self.focus, self.callbacks = NO_VALUES, setmetatable({}, { __mode = "k" })
  self.account, self.accounts = { credit = 0 }, setmetatable({}, { __mode = "k" })
  local watch = Watch.new(function(handle, kind)
    self.last_watched = self.last_watched or 0
    interception.of_handle(self, handle, kind)
  end)
  self.objects = Objects.new(journal, watch, calls.intercept)
  self.variables, self.last_kept = Variables.new(self.objects), 0
  return setmetatable(self, Recorder)
end

---@private
function Recorder:stop(reason)
  self.failure = reason
  if calls.running == self then calls.running = nil end
  if self.internals then self.internals.core.set_recorder() end
  if self.started and reason ~= true then self.output:abandon(reason) end
end

---Calls `work(self, ...)`, unless the recording has ended.
---@param work function
---@return any result
function Recorder:attempt(work, ...)
  if self.failure then return nil end
  local running = calls.running
  calls.running = nil -- the host's files may have methods that are wrapped
  local ok, result = pcall(work, self, ...)
  calls.running = running
  if ok then return result end
  self:stop(result)
end

-- Watching ----------------------------------------------------------------------------------------

---@private
---@return table[]
function Recorder:changed_tables()
  local watch, looks, in_function = self.objects.watch, self.looks, self.questions > 0
  if in_function and looks[2] + watch.count <= SHARED_LOOKS then
    looks[2] = looks[2] + watch.count
  elseif in_function and looks[2] < MOST_LOOKS and self.account.credit > 0 then
    looks[2], self.account.credit = looks[2] + watch.count, self.account.credit - watch.count
  elseif not in_function and looks[1] < MOST_LOOKS then
    looks[1] = looks[1] + watch.count
  else
    return watch:changed_near(self.focus, self.globals, FEW_TABLES)
  end
  self.variables:refresh()
  return watch:changed()
end

function Recorder:write_assignments()
  local changed, watch = self:changed_tables(), self.objects.watch
  local is_far = changed[1]
    and self.questions > 0
    and #changed > #watch:changed_near(self.focus, self.globals, FEW_TABLES)
  if is_far then self.account.credit = math.huge end
  self.objects:settle(changed)
end

---Closures with the same code share one.
---@param fn function one of the host's
---@return { credit: number }
function Recorder:account_of(fn)
  local accounts = self.accounts
  if accounts[fn] then return accounts[fn] end
  local info = debug.getinfo(fn, "S")
  local code = info.what == "C" and fn or info.short_src .. ":" .. info.linedefined
  accounts[code] = accounts[code] or { credit = CREDIT }
  accounts[fn] = accounts[code]
  return accounts[fn]
end

---@private
function Recorder:write_assignments_to(container) self.objects:settle { container } end

---The C API has assigned to a field, and writes that itself unless the agent is being watched.
---@param agent wits.Agent
---@return boolean written
function Recorder:write_if_watched(agent)
  if not self.objects.watch.copies[agent] then return false end
  self:attempt(self.write_assignments_to, agent)
  return true
end

---Any table of the world's leads to every agent.
---@param value any that the host is getting
function Recorder:expose(value)
  local watch, internals = self.objects.watch, self.internals
  watch:add(value)
  if not (self.last_watched and internals) then return end
  watch:add(internals.world)
  local _, last_id = internals.core.progress()
  for id = self.last_watched + 1, last_id do
    watch:add(internals.core.agent_with_id(id))
  end
  self.last_watched = last_id
end

---Only between steps, where the replay has the same agents.
---@private
function Recorder:keep_new_agents()
  for id = self.last_kept + 1, self.last_watched or 0 do
    self.objects:keep(self.internals.core.agent_with_id(id))
  end
  self.last_kept = self.last_watched or 0
end

function Recorder:expose_world()
  self:attempt(self.expose, self.internals.world)
  self:attempt(self.keep_new_agents)
end

---@param export any what the host has got from `world:require`
function Recorder:expose_module(export)
  if self.questions == 0 then self.variables:add(export, self.internals.scene.scripts.snapshot) end
end

---@private
function Recorder:accept_changes()
  self.objects.watch:accept(self:changed_tables())
  self:expose(nil)
end

---@param values wits.Values
---@return wits.Values former
function Recorder:focus_on(values)
  local former = self.focus
  self.focus = values
  return former
end

-- Passing control ---------------------------------------------------------------------------------

---@return boolean
function Recorder:is_hosts_turn()
  return self.depth == 0 and not self.failure and not self.internals.core.observing()
end

---@param depth integer
function Recorder:set_depth(depth)
  self.depth, calls.running = depth, depth > 0 and not self.failure and self or nil
  self.journal:give_control(depth == 0)
end

function Recorder:before_step() self.looks[1] = 0 end

function Recorder:enter_scripts()
  if self.depth == 0 then self:attempt(self.write_assignments) end
  self:set_depth(self.depth + 1)
end

---@private
function Recorder:note_return()
  if self.depth < 0 then error("a function of the host's has yielded", 0) end
  local step = self.started and self.questions == 0 and self.internals.core.progress() or 0
  local has_stepped = step > self.output.step
  if has_stepped then self.looks = { 0, 0 } end
  self:accept_changes()
  if not has_stepped then return end
  self.objects:sweep()
  self.output:end_step(step, self.internals)
  self:keep_new_agents()
end

function Recorder:leave_scripts()
  self:set_depth(self.depth - 1)
  if self.depth <= 0 then self:attempt(self.note_return) end
end

---One call may run many steps, and what happens in each goes into a record of its own.
---@private
function Recorder:catch_up()
  local step = self.started and self.internals.core.progress()
  if not step or step == self.output.step then return end
  self.output:cut(step)
  self.looks[2] = 0
end

---@private
function Recorder:prepare_question()
  self:catch_up()
  self.questions = self.questions + 1
  self:accept_changes()
  self.questions = self.questions - 1
end

---A script is calling one of the host's functions.
---@return integer depth to go back to
function Recorder:suspend_scripts()
  local depth = self.depth
  self:set_depth(0)
  self:attempt(self.prepare_question)
  return depth
end

---@param fn function that runs scripts, though not as a callback
---@return function
function Recorder:as_script(fn)
  local function leave(ok, ...)
    self:leave_scripts()
    if not ok then error((...), 0) end
    return ...
  end
  return function(...)
    self:enter_scripts()
    return leave(pcall(fn, ...))
  end
end

---How far a script got cannot be repeated, so a replay halts its agent before the tick.
---@private
---@param fault wits.Fault
function Recorder:note_overrun(fault)
  self.journal:add(("Rf."):rep(self.questions))
  self.questions, self.objects.arguments = 0, nil
  self:catch_up()
  local agent = fault.agent and core.identify(fault.agent)
  self.output:append {
    kind = "overrun",
    agent = agent,
    message = fault.message,
    traceback = fault.traceback,
  }
end

-- The life of a recording -------------------------------------------------------------------------

---@param options table of wits.load, without those that a replay must not get
---@return table options for the scene, in which the host's functions are wrapped
function Recorder:take_options(options)
  self.globals = tables.merged(options.globals or {})
  for name, value in pairs(self.globals) do
    if Objects.is_standard(value) then self.globals[name] = tables.merged(value) end
  end
  self.options = tables.merged(options, { globals = self.globals })
  self:attempt(function()
    self.objects:refer(self.options)
    self.objects:settle()
  end)
  return tables.merged(self.options)
end

---@param listeners wits.Listeners
---@return wits.Listeners wrapped
function Recorder:take_listeners(listeners)
  self:attempt(function()
    self.options.listeners = listeners
    self.objects:settle { self.options }
  end)
  return listeners
end

---@param files wits.scene.Files
---@return wits.scene.Files
function Recorder:noting(files)
  local function read(path)
    local running = calls.running
    calls.running = nil
    local content, reason = files.read(path)
    calls.running = running
    self:attempt(function()
      self:catch_up()
      self.output:note_file(path, content, reason)
    end)
    return content, reason
  end
  return { read = read }
end

---@param internals wits.Internals of the new world, in which no script has run yet
function Recorder:attach(internals)
  self.internals, self.objects.internals, internals.recorder = internals, internals, self
  internals.core.set_recorder(self, self.journal)
  interception.of_world(self, internals)
  faults.listen(internals, function(fault, kind)
    if kind ~= "time" or not self.started then return end
    self:attempt(self.note_overrun, fault)
    self:set_depth(math.max(self.depth, 1))
  end)
end

---The scene has loaded, and only now is the file replaced.
---@param scene string its path
function Recorder:start(scene)
  local path = paths.tidy(paths.normal(self.output.path))
  for earlier, its_path in next, paths_in_use do
    if its_path == path then
      earlier:finish()
      if not earlier.failure then earlier:stop "another world has taken its file" end
    end
  end
  paths_in_use[self] = path
  local reason = self.failure or self.output:start(scene)
  if reason then misuse.raise("cannot record to '%s': %s", self.output.path, reason) end
  self.started = true
  -- Finalizers run newest first, so this one still finds the file open and the world whole.
  self.finalizer = setmetatable({}, { __gc = function() self:finish() end })
end

---@param reload fun(world: wits.World): true?, string
---@param world wits.World
function Recorder:reload(reload, world)
  if not self:is_hosts_turn() or self.questions > 0 then return reload(world) end
  local scene = self.internals.scene
  local scripts = scene.scripts
  local _ <close> = setmetatable({}, {
    __close = function()
      self:attempt(function()
        if scene.scripts ~= scripts then self.output:append { kind = "reload" } end
        self.output:cut(self.output.step)
        self.journal:add "X."
      end)
    end,
  })
  return self:as_script(reload)(world)
end

function Recorder:finish()
  if not self.started or self.depth > 0 or self.questions > 0 then return end
  self:before_step()
  self:attempt(function()
    self:write_assignments()
    self.output:finish(self.internals)
    self:stop(true)
  end)
end

return Recorder
