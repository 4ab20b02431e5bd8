-- Reads the LuaLS annotations of the public API. A class is a table of its members by name, with
-- those of its parent. A member has a `type`, or is a function: { parameters, overloads, returns }.
local dir = require "pl.dir"
local tablex = require "pl.tablex"

local function parameter(name, type)
  local first = type:gsub("%b()", ""):gsub("%b{}", ""):match "%S*"
  local optional = name:find "%?$" or first:find "%?$" or first:find "|nil$"
  return { name = name:gsub("%?$", ""), type = type, optional = optional ~= nil }
end

local function member_of(type)
  local list, rest = type:gsub("^async ", ""):match "^fun(%b())(.*)"
  if not list then return { type = type } end
  local member = { parameters = {}, overloads = {}, returns = rest:find "^:" ~= nil }
  for name, its_type in list:sub(2, -2):gsub("%b{}", "table"):gmatch "([%w_?]+):? ?([^,]*)" do
    table.insert(member.parameters, parameter(name, its_type))
  end
  return member
end

local function function_of(comment, list)
  local member = { parameters = {}, overloads = {}, returns = comment:find "@return" ~= nil }
  for name in list:gmatch "[%w_.]+" do
    local mark, type = comment:match("@param " .. name:gsub("%p", "%%%0") .. "(%??) ([^\n]*)")
    assert(type, ("the parameter '%s' has no annotation in\n%s"):format(name, comment))
    table.insert(member.parameters, parameter(name .. mark, type))
  end
  for type in comment:gmatch "@overload ([^\n]*)" do
    table.insert(member.overloads, member_of(type))
  end
  return member
end

local classes, parents = {}, {}

local function read(path)
  local current, comment = nil, ""
  for line in io.lines(path) do
    local name, parent = line:match "^%-%-%-@class ([%w_.]+):? ?([%w_.]*)"
    local field, type = line:match "^%-%-%-@field ([%w_]+)%?? (.*)"
    local method, list = line:match "^function [%w_]+[.:]([%w_]+)(%b())"
    if name then
      current, classes[name] = name, classes[name] or {}
      parents[name] = parents[name] or parent ~= "" and parent
    elseif field then
      classes[current][field] = member_of(type)
    elseif method then
      classes[current][method] = function_of(comment, list)
    end
    comment = line:find "^%-%-%-" and comment .. line .. "\n" or ""
  end
end

local function with_inherited(name)
  return tablex.union(classes[parents[name]] and with_inherited(parents[name]) or {}, classes[name])
end

tablex.foreach(dir.getfiles("src/wits/types", "*.lua"), read)
return tablex.pairmap(function(name) return with_inherited(name), name end, classes)
