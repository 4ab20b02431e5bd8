-- Copying and filtering tables.
local tables = {}

---@param ... table later ones win
---@return table
function tables.merged(...)
  local result = {}
  for _, source in ipairs { ... } do
    for key, value in next, source do
      result[key] = value
    end
  end
  return result
end

---@generic T
---@param list T[]
---@return T[]
function tables.copy(list) return table.move(list, 1, #list, 1, {}) end

---@generic T
---@param list T[]
---@param keeps fun(item: T): any
---@return T[]
function tables.filter(list, keeps)
  local kept = {}
  for _, item in ipairs(list) do
    if keeps(item) then kept[#kept + 1] = item end
  end
  return kept
end

return tables
