-- Writes a sweep's rows to a pipe or a device: in order, each as soon as those before it are done.
-- The header cannot be changed later, so it has the keys of the first report. Any other key goes
-- into the cell `extra`, as JSON.
local csv = require "wits.app.sweep.csv"
local json = require "wits.app.cli.json"
local status = require "wits.app.cli.status"
local terminal = require "wits.app.cli.terminal"

local is_terminal = require("wits.os.process").is_terminal

---@class wits.RowStream
---@field private results wits.Results
---@field private file file*
---@field private indexes integer[] of the runs to write, in order
---@field private rows table<integer, wits.Row> those that wait, with their empty cells
---@field private ready integer how many of those are done, with none missing between
---@field private written integer
---@field private columns? string[] once the header is written
local Stream = {}
Stream.__index = Stream

---@param results wits.Results
---@param file file*
---@param indexes integer[]
---@return wits.RowStream
function Stream.new(results, file, indexes)
  local self =
    { results = results, file = file, indexes = indexes, rows = {}, ready = 0, written = 0 }
  return setmetatable(self, Stream)
end

---A file gets the cells exactly, and a terminal gets them fit to show.
---@private
---@param cells string[]
function Stream:write_line(cells)
  local write = is_terminal(self.file) and terminal.write or self.file.write
  status.check_written("the CSV", write(self.file, csv.line(cells)))
  status.check_written("the CSV", self.file:flush())
end

---@private
---@param model table<string, any> has the report's columns as keys
function Stream:write_header(model)
  self.columns = {}
  for _, column in ipairs(self.results.columns) do
    if self.results.plan.own[column] or model[column] then table.insert(self.columns, column) end
  end
  self:write_line(self.columns)
end

---@private
---@param index integer
function Stream:write_row(index)
  local row, cells = self.rows[index], {}
  self.rows[index] = nil
  for position, column in ipairs(self.columns) do
    cells[position], row[column] = row[column] or "", nil
  end
  if next(row) then cells[#cells] = json.encode(json.sorted(row)) end
  self:write_line(cells)
end

---Writes the rows that are due. Faults wait for the first report, which gives the header.
---@param index integer
---@param row wits.Row
function Stream:add(index, row)
  local rows, indexes = self.rows, self.indexes
  rows[index] = row
  while rows[indexes[self.ready + 1]] do
    self.ready = self.ready + 1
    local due = rows[indexes[self.ready]]
    if not (self.columns or due.fault) then self:write_header(due) end
  end
  while self.columns and self.written < self.ready do
    self.written = self.written + 1
    self:write_row(indexes[self.written])
  end
end

---Writes all that is left, even if runs are missing.
function Stream:finish()
  if not self.columns then self:write_header(self.results.reported) end
  for position = self.written + 1, #self.indexes do
    local index = self.indexes[position]
    if self.rows[index] then self:write_row(index) end
  end
end

return Stream
