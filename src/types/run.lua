---@meta wits.host.run

---@class wits.Snapshot
local Snapshot = {}

---Gives its memory back now, as the collector does not know how much it holds.
function Snapshot:free() end

---A Lua state in an arena. Only plain data goes in or out, as copies.
---@class wits.Run
local Run = {}

---Calls a method of the run's module. Past its time limit, it gives only `false`.
---@param name string
---@return boolean ok
---@return any ... its results; or a message, and a traceback if a script got stuck
function Run:request(name, ...) end

---Refuses allocations beyond this total.
---@param bytes number
function Run:limit(bytes) end

---Has each request jumped out of after this much processor time. The run must have one thread.
---@param seconds number
function Run:limit_time(seconds) end

---Gives nothing under WITS_MALLOC=1, or with no memory for it.
---@return wits.Snapshot? snapshot
---@return integer? bytes
function Run:snapshot() end

---@param snapshot wits.Snapshot
function Run:restore(snapshot) end

function Run:close() end

local run = {}

---@param library string the folder of the Lua files
---@param module string the module whose methods answer requests
---@param services table<string, function> the methods that wits.host.callback calls
---@return wits.Run
function run.open(library, module, services) end

---Whether to drop what scripts print, in any run.
---@param muted boolean
function run.mute(muted) end

return run
