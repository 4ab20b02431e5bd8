-- Another `wits` process, which calls the functions of a jobs.lua for this one. Scripts run there
-- when what they print must stay out of the results, or a crash must not end the command.
local installation = require "wits.app.installation"
local literal = require "wits.literal"
local process = require "wits.os.process"
local status = require "wits.app.cli.status"
local system = require "wits.os.system"

---@class wits.Reply
---@field value? any what the job returned
---@field failure? wits.Failure or how it failed
---@field question? any what the job asks before it can go on
---@field died? boolean whether the worker has gone

---@class wits.Worker
---@field link wits.Link
local Worker = { ARGUMENT = "--internal-worker" }
Worker.__index = Worker

---@param link wits.Link
local function send(link, value) link:send(string.pack("s4", "return " .. literal.of(value))) end

---@param link wits.Link
local function receive(link)
  local size = link:receive(4)
  local text = size and link:receive((string.unpack("I4", size)))
  return text and assert(load(text, "=message", "t", {}))()
end

---@param loud? boolean whether it shares this process's standard output
---@return wits.Worker
function Worker.start(loud)
  local link, reason = process.spawn(not loud, installation.executable, Worker.ARGUMENT)
  if not link then status.fail(status.FAULT, "cannot start a process: %s", reason) end
  return setmetatable({ link = link }, Worker)
end

function Worker:__close() self.link:close() end

---@param job string like "graph.outlines": a command, and a function of its jobs.lua
---@param ... any plain data
function Worker:ask(job, ...) send(self.link, { job = job, arguments = table.pack(...) }) end

---Waits for the reply to the last `ask`.
---@return wits.Reply
function Worker:reply()
  local reply = receive(self.link)
  if reply then return reply end
  local message = ("the process ended early (%s)"):format(self.link:close())
  return { failure = { code = status.FAULT, message = message }, died = true }
end

---The same, but a job that fails ends the command.
---@return any
function Worker:value()
  local reply = self:reply()
  if reply.failure then status.fail(reply.failure.code, "%s", reply.failure.message) end
  return reply.value
end

---@param answer any plain data, for the `question` of the last reply
function Worker:answer(answer) send(self.link, answer) end

---Asks, and waits for the value.
---@param job string
---@return any
function Worker:call(job, ...)
  self:ask(job, ...)
  return self:value()
end

---Has a new worker do one job.
---@param job string
---@return any
function Worker.once(job, ...)
  local worker <close> = Worker.start()
  return worker:call(job, ...)
end

---@type wits.Link
local parent

---For a job: puts a question to the process that asked for it, and waits for the answer.
---@param question any
---@return any
function Worker.consult(question)
  send(parent, { question = question })
  return receive(parent)
end

local function perform(request)
  local module, name = request.job:match "^(.*)%.(.*)$"
  local arguments = request.arguments
  return require("wits.app." .. module .. ".jobs")[name](table.unpack(arguments, 1, arguments.n))
end

---The worker's side. When to stop is for the parent to say, so signals are ignored.
---@return integer status
function Worker.serve()
  local link = process.parent()
  if not link then return status.fail(status.USAGE, "only wits itself starts workers") end
  parent = link
  system.catch_signals()
  for request in receive, link do
    local value, failure = status.try(perform, request)
    io.stdout:flush()
    send(link, { value = value, failure = failure })
  end
  return status.FINE
end

return Worker
