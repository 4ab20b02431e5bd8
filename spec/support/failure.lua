-- failure(fn, ...) gives the message with which a call raises, and raises if it does not.
return function(fn, ...)
  local ok, problem = pcall(fn, ...)
  if ok then error("it did not fail", 2) end
  return tostring(problem)
end
