---@meta wits.os.process

---One end of the pipes between a parent and its child.
---@class wits.Link
local Link = {}

---@param bytes string
function Link:send(bytes) end

---Waits for that many bytes; gives nothing once the other end has gone.
---@param count integer
---@return string?
function Link:receive(count) end

---For a filter. Gives nothing until the program has ended.
---@return boolean? succeeded
---@return string output
function Link:poll() end

---At the parent's end, this ends the child too.
---@return string? how the child ended
function Link:close() end

local process = {}

---@param quiet boolean whether to discard the child's standard output
---@param program string
---@param argument string
---@return wits.Link?
---@return string? reason
function process.spawn(quiet, program, argument) end

---Passes text through another program, without waiting for it.
---@param input string
---@param program string looked for on the PATH; no shell is involved
---@param argument string
---@return wits.Link?
---@return string? reason
function process.filter(input, program, argument) end

---The child's end, if `spawn` started this process. From now on it ends with its parent.
---@return wits.Link?
function process.parent() end

---Waits until one of the links has something to receive, or has broken.
---@param links wits.Link[]
---@param seconds number
---@return integer? position
function process.ready(links, seconds) end

---How many cores this process may use.
---@return integer
function process.cores() end

---@param file file*
---@return boolean
function process.is_terminal(file) end

---Whether this process could have that much more memory.
---@param bytes integer
---@return boolean
function process.has_room(bytes) end

---Like `file:flush`, but it also fails if any earlier write to the file did.
---@param file file*
---@return true?, string? reason
function process.flush(file) end

return process
