-- Only a callback requires this.
local calls = math.random(100)

return function()
  calls = calls + 1
  return calls
end
