---@meta wits.os.system

local system = {}

---Seconds on a clock that never goes back.
---@return number
function system.clock() end

---@param seconds number
function system.sleep(seconds) end

---@param name string
---@param value string
function system.setenv(name, value) end

---Gives a file the owner and permissions of another, if that exists, and as far as it may.
---@param model string
---@param file file*
function system.copy_access(model, file) end

---What every path to one file or folder has in common, and when that last changed in any way.
---@param path string
---@return string? identity none if there is no such thing
---@return integer changed as `os.time` counts
function system.identify(path) end

---From now on Ctrl-C, SIGTERM and a closed pipe only make `system.signal` answer.
---@param interrupts? boolean whether, half a second after one, requests to a run start to raise
function system.catch_signals(interrupts) end

---Whether that half second is over.
---@return boolean
function system.interrupted() end

---The run has stopped by itself, so the signal that came need not interrupt what is left to do.
function system.cancel_interrupt() end

---The signal that asked the process to stop, if any.
---@return integer? number
---@return boolean? closed_pipe
function system.signal() end

return system
