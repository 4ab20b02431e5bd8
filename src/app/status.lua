-- Exit statuses, and the way to end a command with one.
local system = require "wits.platform.system"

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
  local _, closed_pipe = system.signal()
  if not (result or closed_pipe) then
    status.fail(status.FAULT, "cannot write %s: %s", what, reason)
  end
end

---Calls `body`, and gives its result, or nil and how it failed.
---@param body function
---@return any result
---@return wits.Failure?
function status.try(body, ...)
  local ok, result = xpcall(body, debug.traceback, ...)
  if ok then return result end
  if getmetatable(result) == Failure then return nil, result end
  return nil, { code = status.FAULT, message = "internal error: " .. tostring(result) }
end

---Calls `body`, and gives the status that it returned or failed with.
---@param body fun(...): integer
---@return integer
function status.of(body, ...)
  local result, failure = status.try(body, ...)
  if not failure then return result end
  io.stdout:flush()
  io.stderr:write("wits: ", failure.message, "\n")
  return failure.code
end

return status
