-- A sweep's rows, and their file. Each row is appended as it comes, under a fresh header if it
-- brings a new column, so nothing is lost however the process ends. `save` puts the file in order.
local csv = require "wits.app.sweep.csv"
local lfs = require "lfs"
local misuse = require "wits.misuse"
local status = require "wits.app.status"
local system = require "wits.platform.system"

local MOST_COLUMNS = 1000
local FOREIGN = "this is not a sweep's CSV"

---@class wits.Sheet
---@field plan wits.Plan
---@field rows table<integer, wits.Row> by run
---@field reported table<string, true> the report's columns
---@field private columns string[]
---@field private path? string "-" is standard output
---@field private journal? file*
local Sheet = {}
Sheet.__index = Sheet

---@param plan wits.Plan
---@param path? string
---@return wits.Sheet
function Sheet.new(plan, path)
  local self = setmetatable({ plan = plan, path = path, rows = {}, reported = {} }, Sheet)
  self:arrange()
  return self
end

---@private
function Sheet:arrange()
  local columns = { "seed" }
  for _, axis in ipairs(self.plan.params) do
    table.insert(columns, axis.column)
  end
  local reported = misuse.keys(self.reported)
  if #reported > MOST_COLUMNS then
    status.fail(status.FAULT, "the reports have more than %d different keys", MOST_COLUMNS)
  end
  table.move(reported, 1, #reported, #columns + 1, columns)
  self.columns = table.move({ "hash", "fault", "reproduce" }, 1, 3, #columns + 1, columns)
end

---@private
---@param row wits.Row
---@return boolean widened
function Sheet:keep(index, row)
  local widened = false
  for column, cell in pairs(row) do
    if not (self.plan.own[column] or self.reported[column]) then
      self.reported[column], widened = true, true
    end
    if cell == "" then row[column] = nil end
  end
  if widened then self:arrange() end
  self.rows[index] = row
  return widened
end

---@private
---@return string
function Sheet:line_of(row)
  local cells = {}
  for position, column in ipairs(self.columns) do
    cells[position] = row[column] or ""
  end
  return csv.line(cells)
end

---@private
function Sheet:check(result, reason)
  local _, closed_pipe = system.signal()
  if result or closed_pipe and self.path == "-" then return result end
  status.fail(status.FAULT, "cannot write the CSV: %s", reason)
end

---@return integer[] indexes of the runs that have a row, in order
function Sheet:done()
  local indexes = {}
  for index = 1, self.plan.size do
    indexes[#indexes + 1] = self.rows[index] and index or nil
  end
  return indexes
end

---@param index integer a run that has a row
---@param row wits.Row
---@return string? column one in which the two differ
function Sheet:difference(index, row)
  local kept = self.rows[index]
  if row.hash ~= kept.hash then return "hash" end
  for _, cells in ipairs { kept, row } do
    for _, column in ipairs(misuse.keys(cells)) do
      if (kept[column] or "") ~= (row[column] or "") then return ("'%s'"):format(column) end
    end
  end
end

---Whether rows can be added to it and read back, as they cannot with a pipe or a device.
---@return boolean
function Sheet:has_file()
  return self.path ~= nil
    and self.path ~= "-"
    and (lfs.attributes(self.path, "mode") or "file") == "file"
end

---Writes all the rows in order. A plain file is replaced in one step.
function Sheet:save()
  local path = self.path
  if not path then return end
  if self.journal then self.journal:close() end
  local plain = self:has_file() and lfs.symlinkattributes(path, "mode") == "file"
  local draft = plain and path .. ".saving" or path
  local file = path == "-" and io.stdout or self:check(io.open(draft, "wb"))
  self.journal = nil
  self:check(file:write(csv.line(self.columns)))
  for _, index in ipairs(self:done()) do
    self:check(file:write(self:line_of(self.rows[index])))
  end
  self:check(file:flush())
  if file ~= io.stdout then self:check(file:close()) end
  if plain then self:check(os.rename(draft, path)) end
end

---@param index integer
---@param row wits.Row
function Sheet:add(index, row)
  local widened = self:keep(index, row)
  if self.journal then
    self:check(self.journal:write(widened and csv.line(self.columns) or "", self:line_of(row)))
    self:check(self.journal:flush())
  elseif self:has_file() then
    self:save()
    self.journal = self:check(io.open(self.path, "ab"))
  end
end

---@private
---@param header string[]
---@param cells string[]
---@return string? problem
function Sheet:restore(header, cells)
  if #cells ~= #header then return ("this row has %d cells, not %d"):format(#cells, #header) end
  local row = {}
  for position, column in ipairs(header) do
    row[column] = cells[position]
  end
  local index = self.plan:index_of(row)
  if not index then return "this row is from a sweep with other seeds or params" end
  local hash = self.rows[index] and self.rows[index].hash
  if hash and hash ~= row.hash then return "an earlier row has another hash for the same run" end
  self:keep(index, row)
end

---Takes in the rows of the file, if there is one. It may be several files, one after another.
function Sheet:load()
  if not lfs.attributes(self.path) then return end
  local file <close>, reason = io.open(self.path, "rb")
  if not file then return status.fail(status.FAULT, "cannot resume: %s", reason) end
  local text, header = file:read "a", nil
  local function refuse(line, problem)
    return status.fail(status.USAGE, "%s:%d: cannot resume: %s", self.path, line, problem)
  end
  for cells, line in csv.records(text) do
    if cells[1] == "seed" and cells[#cells] == "reproduce" then
      header = cells
    elseif cells[2] or cells[1] ~= "" then
      local problem = self:restore(header or refuse(line, FOREIGN), cells)
      if problem then refuse(line, problem) end
    end
  end
  if not header and text:find "%S" then refuse(1, FOREIGN) end
end

return Sheet
