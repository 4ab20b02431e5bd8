-- What makes a record valid, as docs/recording-format.md has it. Files that were written once must
-- open for ever: change nothing here, and add only what an older reader may ignore.
local values = require "wits.app.timeline.recording.json_values"

local format = { VERSION = 2 }

local LAST_STEP = (1 << 31) - 1

local function is_string(value) return type(value) == "string" end
local function is_boolean(value) return type(value) == "boolean" end
local function is_integer(value) return math.type(value) == "integer" end
local function is_count(value) return is_integer(value) and value >= 0 and value <= LAST_STEP end
local function is_number(value) return type(value) == "number" and value == value end

local function optional(check)
  return function(value) return value == nil or check(value) end
end

local function table_of(is_index, is_item)
  return function(container)
    if type(container) ~= "table" then return false end
    for key, item in pairs(container) do
      if not (is_index(key) and is_item(item)) then return false end
    end
    return true
  end
end

local function is_key(value) return is_string(value) or is_number(value) or is_boolean(value) end
local function is_path(value) return table_of(is_count, is_key)(value) and value[1] ~= nil end

local ROOTS = { fields = true, body = true, params = true, data = true }
local function is_root(value) return ROOTS[value] end

---The fields of each kind of edit, beside `edit`.
local EDITS = {
  move = { agent = is_count, x = is_number, y = is_number },
  fire = { agent = is_count, event = is_string, code = optional(is_string) },
  set = { agent = optional(is_count), root = is_root, path = is_path, code = is_string },
  console = { agent = optional(is_count), code = is_string },
}

local function is_edit(value) return type(value) == "table" and EDITS[value.edit] end

local SETTINGS = {
  scene = is_string,
  seed = optional(is_integer),
  set = table_of(is_string, is_string),
  path = table_of(is_count, is_string),
  limits = optional(table_of(is_string, is_number)),
  interactive = optional(is_boolean),
  opens_at = optional(is_count),
}

---The fields of each kind of record, beside `step` and `kind`.
local FIELDS = {
  header = { release = is_string, platform = is_string },
  file = { path = is_string, content = optional(is_string), reason = optional(is_string) },
  start = {},
  key = { key = is_string, down = is_boolean },
  pointer = { x = optional(is_number), y = optional(is_number), down = is_boolean },
  edit = { edit = is_edit },
  overrun = { agent = optional(is_count), message = is_string, traceback = is_string },
  reload = {},
  hash = { hash = is_string, partial = optional(is_boolean) },
  progress = {},
  rewind = { keep = is_count },
  ["end"] = { reason = optional(is_string) },
  host = { length = is_count },
  save = { length = is_count },
}
for name, check in pairs(SETTINGS) do
  FIELDS.header[name] = check
end

---@param source table settings, or a header
---@param target table
---@return table target with those settings that a recording keeps
function format.copy_settings(source, target)
  for name in pairs(SETTINGS) do
    target[name] = source[name]
  end
  return target
end

---@return table? known the target, with those fields of `given`
---@return string? fault
local function copy_fields(checks, given, target)
  for name, check in pairs(checks) do
    if not check(given[name]) then return nil, ("its '%s' is not valid"):format(name) end
    target[name] = given[name]
  end
  return target
end

---@param text string a line's JSON
---@return table? record with only the fields that this version knows
---@return string? fault
function format.record(text)
  local given = values.decode(text)
  if type(given) ~= "table" or not (is_string(given.kind) and is_count(given.step)) then
    return nil, "it is not a record"
  end
  local checks = FIELDS[given.kind]
  if not checks then return nil, "its kind is unknown" end
  local record, fault = copy_fields(checks, given, { step = given.step, kind = given.kind })
  if record and record.edit then
    record.edit, fault = copy_fields(EDITS[given.edit.edit], given.edit, { edit = given.edit.edit })
  end
  if fault then return nil, fault end
  return record
end

return format
