-- Input as statements of a spec, in the public API alone. A spec is not contained, so no Lua that
-- was typed into the window, or came with a recording, goes into one as code.
local literal = require "wits.literal"
local value_text = require "wits.debug.value_text"

local WORDS = { [""] = "nil", ["nil"] = "nil", ["true"] = "true", ["false"] = "false" }
local ROOTS = { params = "world.params", data = "world.data" }

local statement = {}

---@param code string?
---@return string? source nil unless the code is a plain value
local function plain(code)
  code = (code or ""):match("^.*%S") or ""
  local _, text = code:match("^%s*([\"'])([^\"'\\]*)%1$")
  local value = text or tonumber(code)
  return value and literal.of(value) or WORDS[code:match("%S.*") or ""]
end

---@type table<string, fun(edit: wits.Edit, agent: string): string>
local EDITS = {}

function EDITS.move(edit, agent)
  local place = { x = value_text.within_world(edit.x), y = value_text.within_world(edit.y) }
  return ("%s:set %s"):format(agent, literal.of(place))
end

function EDITS.fire(edit, agent)
  local payload = plain(edit.code)
  payload = payload == "nil" and "" or ", " .. payload
  return ("%s:fire(%s%s)"):format(agent, literal.of(edit.event), payload)
end

function EDITS.set(edit, agent)
  local target, value = { ROOTS[edit.root] or agent }, plain(edit.code)
  if edit.root == "body" then
    return ("%s:set { %s = %s }"):format(agent, literal.key(edit.path[1]), value)
  end
  for _, key in ipairs(edit.path) do
    table.insert(target, (literal.is_name(key) and "." or "") .. literal.key(key))
  end
  return ("%s = %s"):format(table.concat(target), value)
end

---@param agent wits.AgentHistory
---@param id integer
---@return string expression
function statement.agent(agent, id)
  if agent.findable then return ("world:find(%s)"):format(literal.of(agent.name)) end
  return ("with_id(world, %d)"):format(id)
end

---@param entry wits.Entry
---@return boolean
function statement.is_possible(entry)
  local edit = entry.edit
  return not edit or EDITS[edit.edit] ~= nil and plain(edit.code) ~= nil
end

---@param entry wits.Entry
---@param agent? string an expression for the agent of an edit
---@return string
function statement.of(entry, agent)
  local edit = entry.edit
  if not statement.is_possible(entry) then
    return "-- Left out, as it is Lua that was typed in the window: " .. literal.of(edit.code)
  end
  if edit then return EDITS[edit.edit](edit, agent or "") end
  if entry.key then
    return ("world:%s(%s)"):format(entry.down and "press" or "release", literal.of(entry.key))
  end
  if not (entry.x and entry.y) then return "world:set_pointer()" end
  local x, y = value_text.within_world(entry.x), value_text.within_world(entry.y)
  return ("world:set_pointer(%s, %s, %s)"):format(literal.of(x), literal.of(y), entry.down)
end

return statement
