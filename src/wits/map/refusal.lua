-- Bad input, raised as a table so that it can be told from a fault in the reader itself.
local refusal = {}

---@param path string
---@param line integer?
---@param format string
---@return any never
function refusal.raise(path, line, format, ...)
  local place = line and ("%s:%d"):format(path, line) or path
  error(setmetatable({ message = place .. ": " .. format:format(...) }, refusal))
end

---Gives the function's result, or nil and the message of a refusal.
---@generic T
---@param read fun(...): T
---@return T?
---@return string?
function refusal.catch(read, ...)
  local ok, result = pcall(read, ...)
  if ok then return result end
  if getmetatable(result) == refusal then return nil, result.message end
  error(result, 0)
end

return refusal
