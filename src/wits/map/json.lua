-- Tiled's JSON files.
local dependency = require "wits.dependency"
local limits = require "wits.map.limits"
local refusal = require "wits.map.refusal"

local function is_too_deep(value, depth)
  if depth > limits.nesting then return true end
  for _, item in pairs(value) do
    if type(item) == "table" and is_too_deep(item, depth + 1) then return true end
  end
  return false
end

---@param text string
---@param document wits.map.Document
---@return table
return function(text, document)
  local dkjson, advice = dependency.load("dkjson")
  if not dkjson then refusal.raise(document.path, nil, "reading JSON %s", advice) end
  local function refuse(line, why) refusal.raise(document.path, line, "not valid JSON: %s", why) end

  document.text = text
  -- A layer's numbers stay CSV text, which is far quicker and smaller than a table of them.
  text = text:gsub('("data"%s*:%s*)%[(%s*%d[%d,%s]*)%]', '%1"%2"')
  local ok, fields, position, why = pcall(dkjson.decode, text, 1, nil, nil, nil)
  if not ok and not tostring(fields):find("stack overflow") then error(fields, 0) end
  if why then
    refuse(tonumber(why:match("line (%d+)")), (why:gsub(" %(?at line .*", "")))
  elseif not ok or type(fields) == "table" and is_too_deep(fields, 1) then
    refuse(nil, "the nesting is too deep")
  elseif type(fields) ~= "table" or text:find("%S", position) then
    refuse(nil, "expected one object and nothing more")
  end
  return fields
end
