-- Finite floats as text that reads back to the same number, which Lua's 14 digits need not.
local float_text = {}

---With no more digits than it takes to read back the same.
---@param number number
---@return string
function float_text.exact(number)
  for _, pattern in ipairs { "%.15g", "%.16g" } do
    local text = pattern:format(number)
    if tonumber(text) == number then return text end
  end
  return ("%.17g"):format(number)
end

---Like `exact`, but always with a point or an exponent, so that it reads back as a float.
---@param number number
---@return string
function float_text.float(number)
  local text = float_text.exact(number)
  return text:find("[.e]") and text or text .. ".0"
end

return float_text
