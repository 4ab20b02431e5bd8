-- Exit statuses, and the way to end a command with one.
local process = require "wits.os.process"
local system = require "wits.os.system"
local terminal = require "wits.app.cli.terminal"

local SHORT_OF_MEMORY = "not enough memory; is there a limit on it, as from 'ulimit -v'?"

local status = { FINE = 0, FAULT = 1, USAGE = 2 }

---@alias wits.Failure { code: integer, message: string }
local Failure = {}

---Ends the command from any depth, with a message on standard error.
---@param code integer
---@param format string
function status.fail(code, format, ...)
  error(setmetatable({ code = code, message = format:format(...) }, Failure))
end

---Takes the results of a file operation. It is no failure when the reader has gone, as `head` does.
---@param what string
---@param result any
---@param reason string?
function status.check_written(what, result, reason)
  if result or tostring(reason):find "Broken pipe$" then return end
  status.fail(status.FAULT, "cannot write %s: %s", what, reason)
end

---Ends the command if anything written to standard output or error was lost, whoever wrote it.
function status.check_streams()
  status.check_written("to standard output", process.flush(io.stdout))
  status.check_written("to standard error", process.flush(io.stderr))
end

---Ends the command unless there is that much memory to spare.
---@param bytes integer
function status.need_memory(bytes)
  if not process.has_room(bytes) then status.fail(status.FAULT, SHORT_OF_MEMORY) end
end

---Calls `body`, and gives its result, or nil and how it failed.
---@param body function
---@return any result
---@return wits.Failure?
function status.try(body, ...)
  local ok, result = xpcall(body, debug.traceback, ...)
  if ok then return result end
  if getmetatable(result) == Failure then return nil, result end
  if system.interrupted() then
    local message = "interrupted in the middle of a tick, load or redo, so there are no results"
    return nil, { code = 128 + system.signal(), message = message }
  end
  local is_short = tostring(result):find "not enough memory"
  local message = is_short and SHORT_OF_MEMORY or "internal error: " .. tostring(result)
  return nil, { code = status.FAULT, message = message }
end

---Calls `body`, and gives the status that it returned or failed with.
---@param body fun(...): integer
---@return integer
function status.of(body, ...)
  local result, failure = status.try(body, ...)
  failure = failure or select(2, status.try(status.check_streams))
  if not failure then return result end
  io.stdout:flush()
  terminal.write(io.stderr, "wits: ", failure.message, "\n")
  return failure.code
end

return status
