-- A sweep's rows, and their file. Each row is appended as it comes, under a fresh header if it
-- brings a new column, so nothing is lost however the process ends. `save` puts the file in order.
local Stream = require "wits.app.sweep.stream"
local csv = require "wits.app.sweep.csv"
local files = require "wits.os.files"
local lfs = require "lfs"
local misuse = require "wits.misuse"
local status = require "wits.app.cli.status"
local tables = require "wits.tables"

local MOST_COLUMNS = 1000
local LAST_COLUMNS = { "hash", "fault", "reproduce", "fingerprint", "extra" }

---@class wits.Results
---@field plan wits.Plan
---@field rows table<integer, wits.Row> by run
---@field reported table<string, true> the report's columns
---@field columns string[]
---@field private path? string "-" is standard output
---@field private target? string the file itself, if `path` is a link to it
---@field private journal? file*
---@field private stream? wits.RowStream in place of a file
---@field private former? string what the file held, until that has been put aside
local Results = {}
Results.__index = Results

---@param plan wits.Plan
---@param path? string
---@return wits.Results
function Results.new(plan, path)
  local self = setmetatable({ plan = plan, path = path, rows = {}, reported = {} }, Results)
  self:arrange()
  return self
end

---@private
function Results:arrange()
  local columns = { "seed" }
  for _, axis in ipairs(self.plan.params) do
    table.insert(columns, axis.column)
  end
  local reported = misuse.keys(self.reported)
  if #reported > MOST_COLUMNS then
    status.fail(status.FAULT, "the reports have more than %d different keys", MOST_COLUMNS)
  end
  table.move(reported, 1, #reported, #columns + 1, columns)
  self.columns = table.move(LAST_COLUMNS, 1, #LAST_COLUMNS, #columns + 1, columns)
end

---@private
function Results:check(result, reason)
  status.check_written(("the CSV '%s'"):format(self.path), result, reason)
  return result
end

---Takes a row without writing it.
---@param index integer
---@param row wits.Row
---@return boolean widened
function Results:keep(index, row)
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
function Results:line_of(row)
  local cells = {}
  for position, column in ipairs(self.columns) do
    cells[position] = row[column] or ""
  end
  return csv.line(cells)
end

---@return integer[] indexes of the runs that have a row, in order
function Results:done()
  local indexes = {}
  for index = 1, self.plan.size do
    indexes[#indexes + 1] = self.rows[index] and index or nil
  end
  return indexes
end

---Whether rows can be added to it and read back, as they cannot with a pipe or a device.
---@return boolean
function Results:has_file()
  return self.path ~= nil
    and self.path ~= "-"
    and (lfs.attributes(self.path, "mode") or "file") == "file"
end

---Refuses a file that cannot be written now, and not after the first run.
---@param afresh boolean whether what it holds will be replaced
---@param indexes integer[] of the runs to come
function Results:claim(afresh, indexes)
  if not self.path then return end
  if not self:has_file() then
    local file = self.path == "-" and io.stdout or self:check(io.open(self.path, "wb"))
    self.stream = Stream.new(self, file, indexes)
    return
  end
  self.target = files.behind_links(self.path)
  local _ <close> = self:check(files.draft(self.target))
  if afresh and (lfs.attributes(self.target, "size") or 0) > 0 then
    local file <close> = self:check(io.open(self.target, "rb"))
    self.former = self:check(file:read "a")
  end
end

---Forgetting --resume, or naming the wrong file, must not lose it.
---@private
function Results:back_up()
  local backup = self.path .. "~"
  status.check_written(("'%s'"):format(backup), files.write(backup, self.former, self.target))
  self.former = nil
end

---@private
---@param file file*
function Results:write_all(file)
  self:check(file:write(csv.line(self.columns)))
  for _, index in ipairs(self:done()) do
    self:check(file:write(self:line_of(self.rows[index])))
  end
  self:check(file:flush())
end

---Writes all the rows in order. A plain file is replaced in one step.
function Results:save()
  if not self.path then return end
  if self.stream then return self.stream:finish() end
  if self.former then self:back_up() end
  local draft <close> = self:check(files.draft(self.target))
  self:write_all(draft.file)
  if self.journal then self.journal:close() end -- Windows replaces no open file in one step
  self.journal = nil
  self:check(draft:publish())
  self.journal = draft.file
end

---@param index integer
---@param row wits.Row
function Results:add(index, row)
  local widened = self:keep(index, tables.merged(row))
  if self.stream then
    self.stream:add(index, row)
  elseif self.journal then
    self:check(self.journal:write(widened and csv.line(self.columns) or "", self:line_of(row)))
    self:check(self.journal:flush())
  elseif self:has_file() then
    self:save()
  end
end

return Results
