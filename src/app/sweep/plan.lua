-- The runs of a sweep, in their order: the seeds count fastest, and the first param slowest.
local csv = require "wits.app.sweep.csv"
local misuse = require "wits.misuse"
local params = require "wits.debug.params"
local shell = require "wits.app.cli.shell"
local status = require "wits.app.cli.status"
local values = require "wits.app.sweep.ranges"

local RESERVED =
  { seed = true, hash = true, fault = true, reproduce = true, fingerprint = true, extra = true }

---The seeds, or the values of one param.
---@class wits.Axis
---@field name string
---@field column string
---@field words string[] as `wits run` takes them
---@field cells string[]
---@field places table<string, integer> by cell

---A run's cells, by column.
---@alias wits.Row table<string, string>

---@class wits.Plan
---@field settings wits.SceneSettings
---@field seconds number
---@field seeds wits.Axis
---@field params wits.Axis[]
---@field axes wits.Axis[] both, fastest first
---@field own table<string, true> the columns that are not the report's
---@field size integer
local Plan = {}
Plan.__index = Plan

local function refuse(format, ...) return status.fail(status.USAGE, format, ...) end

---@param option string
---@param words string[]
---@param read fun(word: string): string|number|boolean
---@return wits.Axis
local function new_axis(option, name, words, read)
  local axis = { name = name, column = csv.cell(name), words = words, cells = {}, places = {} }
  for place, word in ipairs(words) do
    local cell = csv.cell(read(word))
    if axis.places[cell] then refuse("%s has %s twice", option, word) end
    axis.cells[place], axis.places[cell] = cell, place
  end
  return axis
end

---@param list string
---@return wits.Axis
function Plan.seed_axis(list)
  return new_axis(
    "--seeds",
    "seed",
    values.numbers(list, "--seeds"),
    function(word)
      return math.tointeger(tonumber(word))
        or refuse("--seeds takes whole numbers and ranges like 1..100, not '%s'", word)
    end
  )
end

---@param defaults table<string, any>
---@return wits.Axis
local function param_axis(name, list, defaults)
  local option, kind = "--set " .. name, type(defaults[name])
  local split = kind == "number" and values.numbers or kind == "table" and values.tables
  local axis = new_axis(option, name, (split or values.texts)(list, option), function(word)
    local read, reason = params.read({ [name] = word }, defaults)
    return kind == "table" and read and word or (read or refuse("%s", reason))[name]
  end)
  if RESERVED[name] then axis.column = "params." .. name end
  return axis
end

---Refuses whatever a run would refuse.
---@param settings wits.SceneSettings
---@param seconds number
---@param seeds wits.Axis
---@param assignments string[][] each a param and its list
---@param defaults table<string, any>
---@return wits.Plan
function Plan.new(settings, seconds, seeds, assignments, defaults)
  local self = { settings = settings, seconds = seconds, seeds = seeds, size = #seeds.words }
  self.params, self.axes, self.own = {}, { seeds }, setmetatable({}, { __index = RESERVED })
  for position, assignment in ipairs(assignments) do
    local axis = param_axis(assignment[1], assignment[2], defaults)
    if self.own[axis.column] then refuse("--set %s is given twice", axis.name) end
    self.params[position], self.own[axis.column], self.size = axis, true, self.size * #axis.words
    table.insert(self.axes, 2, axis)
    if self.size > values.MOST then refuse("a sweep can have at most %d runs", values.MOST) end
  end
  return setmetatable(self, Plan)
end

---@param index integer
---@return table<wits.Axis, integer>
function Plan:places_of(index)
  local places, rest = {}, index - 1
  for _, axis in ipairs(self.axes) do
    places[axis], rest = rest % #axis.words + 1, rest // #axis.words
  end
  return places
end

---Finds the run of a row that was read back, and spells its seed and params as the plan does.
---@param row wits.Row
---@return integer? index none for a row of some other sweep
---@return string? column the one that shows it
function Plan:identify(row)
  local index, stride = 1, 1
  for _, axis in ipairs(self.axes) do
    local cell = row[axis.column]
    local place = cell and (axis.places[cell] or axis.places[csv.respell(cell)])
    if not place then return nil, axis.column end
    row[axis.column] = axis.cells[place]
    index, stride = index + (place - 1) * stride, stride * #axis.words
  end
  return index
end

---@param index integer
---@return wits.SceneSettings
function Plan:settings_of(index)
  local places, settings = self:places_of(index), {}
  for key, value in pairs(self.settings) do
    settings[key] = value
  end
  settings.seed, settings.set = math.tointeger(tonumber(self.seeds.cells[places[self.seeds]])), {}
  for _, axis in ipairs(self.params) do
    settings.set[axis.name] = axis.words[places[axis]]
  end
  return settings
end

---The `wits run` that repeats a run.
---@param index integer
---@return string
function Plan:command_of(index)
  local settings = self:settings_of(index)
  local words = { "wits run", shell.path(settings.scene), "--headless" }
  local function add(option, value)
    table.insert(words, option .. (value:find "^%-" and "=" or " ") .. shell.word(value))
  end
  add("--seconds", csv.cell(self.seconds))
  add("--seed", tostring(settings.seed))
  for _, axis in ipairs(self.params) do
    add("--set", axis.name .. "=" .. settings.set[axis.name])
  end
  for _, folder in ipairs(settings.path) do
    add("--path", folder)
  end
  for _, key in ipairs(misuse.keys(settings.limits or {})) do
    add("--limit", key .. "=" .. csv.cell(settings.limits[key]))
  end
  return table.concat(words, " ")
end

---A table inside a report gives columns like "score.red".
---@private
---@param row wits.Row
---@return string? clash a column that two keys both give
function Plan:add_report(row, report, prefix)
  for _, key in ipairs(misuse.keys(report)) do
    local name, value = prefix .. tostring(key), report[key]
    if type(value) == "table" then
      local clash = self:add_report(row, value, name .. ".")
      if clash then return clash end
    else
      local column = csv.cell(self.own[csv.cell(name)] and "report." .. name or name)
      if row[column] then return column end
      row[column] = csv.cell(value)
    end
  end
end

---@param index integer
---@param outcome wits.Outcome
---@return wits.Row
function Plan:row_of(index, outcome)
  local row = { hash = outcome.hash }
  for axis, place in pairs(self:places_of(index)) do
    row[axis.column] = axis.cells[place]
  end
  local clash = self:add_report(row, outcome.report or {}, "")
  if clash then
    return self:row_of(
      index,
      { fault = ("two keys of the report give the column '%s'"):format(clash) }
    )
  end
  if outcome.fault then
    row.fault, row.reproduce = csv.cell(outcome.fault), csv.cell(self:command_of(index))
  end
  return row
end

return Plan
