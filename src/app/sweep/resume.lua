-- Takes in the rows of an earlier sweep, even after a spreadsheet has saved them again.
local csv = require "wits.app.sweep.csv"
local dkjson = require "dkjson"
local lfs = require "lfs"
local misuse = require "wits.misuse"
local status = require "wits.app.cli.status"

local ROUNDING = 1e-5 -- a spreadsheet may keep as few as six digits
local FOREIGN =
  "this is not a sweep's CSV, which starts with its header and has commas between cells"
local AFRESH = ".\nThe file is untouched. To start afresh, leave out --resume or name another file."

---Files may have been put end to end, so any record may be a header, and start with a BOM.
---@param cells string[]
---@return string[]? header
local function header_in(cells)
  local has = {}
  for _, cell in ipairs(cells) do
    has[cell == "\u{FEFF}seed" and "seed" or cell] = true
  end
  if not (has.seed and has.hash and has.fault and has.reproduce) then return nil end
  cells[1] = cells[1]:gsub("^\u{FEFF}", "")
  return cells
end

---Gives their own columns to the keys that a stream had none for.
---@param row wits.Row
---@return boolean sound
local function unpack_extra(row)
  if (row.extra or "") == "" then return true end
  local decoded, extra = pcall(dkjson.decode, row.extra)
  if not decoded or type(extra) ~= "table" then return false end
  for column, cell in pairs(extra) do
    if type(column) ~= "string" or type(cell) ~= "string" or row[column] then return false end
    row[column] = cell
  end
  row.extra = nil
  return true
end

---@param results wits.Results
---@param fingerprint wits.Fingerprint
---@param header string[]
---@param cells string[]
---@return string? problem
local function restore(results, fingerprint, header, cells)
  if #cells ~= #header then return ("this row has %d cells, not %d"):format(#cells, #header) end
  if not utf8.len(table.concat(cells, ",")) then return "this row is not UTF-8" end
  local row = {}
  for position, column in ipairs(header) do
    -- A spreadsheet may add empty columns at the end.
    if column ~= "" or cells[position] ~= "" then row[column] = cells[position] end
  end
  local index, column = results.plan:identify(row)
  if not index then
    if not row[column] then return ("it has no column '%s', as this sweep would"):format(column) end
    return ("this sweep has no run whose %s is '%s'"):format(column, row[column])
  end
  local mismatch = fingerprint:mismatch(row.fingerprint)
  -- A run that faulted is done again in any case.
  if mismatch and row.fingerprint and row.fault ~= "" then return end
  if mismatch then return mismatch .. AFRESH end
  if not unpack_extra(row) then return "its cell 'extra' is not as a sweep writes it" end
  -- A hash that looks like a number may have been rounded. Such a run is done again.
  if row.fault == "" and not (#row.hash == 16 and row.hash:find "^%x+$") then return end
  local hash = results.rows[index] and results.rows[index].hash
  if hash and row.fault ~= "" then return end
  if hash and hash ~= row.hash then return "an earlier row has another hash for the same run" end
  results:keep(index, row)
end

---@param results wits.Results
---@param fingerprint wits.Fingerprint
local function read_rows(results, fingerprint, path)
  local file <close>, reason = io.open(path, "rb")
  if not file then return status.fail(status.FAULT, "cannot resume: %s", reason) end
  local text, header = file:read "a", nil
  local function refuse(line, problem)
    return status.fail(status.USAGE, "%s:%d: cannot resume: %s", path, line, problem)
  end
  for cells, line in csv.records(text) do
    local new_header = header_in(cells)
    header = new_header or header
    if not new_header and table.concat(cells):find "%S" then
      local problem = restore(results, fingerprint, header or refuse(line, FOREIGN), cells)
      if problem then refuse(line, problem) end
    end
  end
  if not header and text:find "%S" then refuse(1, FOREIGN) end
end

---@param kept string
---@param fresh string
local function agrees(kept, fresh)
  local old, new = csv.number(kept), csv.number(fresh)
  if old and new then return math.abs(old + 0.0 - new) <= ROUNDING * math.abs(new + 0.0) end
  return kept == fresh or csv.respell(kept) == fresh
end

---@param kept wits.Row
---@param fresh wits.Row
---@return string? column one in which the two differ
local function difference(kept, fresh)
  if fresh.fault then return "fault" end
  if kept.hash ~= fresh.hash then return "hash" end
  for _, row in ipairs { kept, fresh } do
    for _, column in ipairs(misuse.keys(row)) do
      if not agrees(kept[column] or "", fresh[column] or "") then return column end
    end
  end
end

---If a spreadsheet respelt a cell of the row that was run again, it respelt that whole column.
---@param results wits.Results
---@param kept wits.Row
---@param fresh wits.Row
local function respell_columns(results, kept, fresh)
  for column, cell in pairs(fresh) do
    for _, row in pairs((kept[column] or "") ~= cell and results.rows or {}) do
      row[column] = row[column] and csv.respell(row[column])
    end
  end
end

---One run is done again, to find a column that was added or respelt, or another platform.
---@param results wits.Results
---@param index integer
---@param pool wits.WorkerPool
local function check_unchanged(results, index, path, pool)
  local kept, fresh = results.rows[index], {}
  for _, row in pool:perform(results.plan, { index }) do
    fresh = row or fresh
  end
  fresh.fingerprint = kept.fingerprint
  local column = difference(kept, fresh)
  if not column then return respell_columns(results, kept, fresh) end
  local text = "cannot resume: '%s' was edited, or made on another platform."
    .. " It has %s '%s' where this gives '%s':\n  %s"
  local command = results.plan:command_of(index)
  status.fail(status.USAGE, text, path, column, kept[column] or "", fresh[column] or "", command)
end

---@param results wits.Results
---@param path string of a file that need not exist
---@param pool wits.WorkerPool
---@param fingerprint wits.Fingerprint
return function(results, path, pool, fingerprint)
  if lfs.attributes(path) then read_rows(results, fingerprint, path) end
  for _, index in ipairs(results:done()) do
    if not results.rows[index].fault then return check_unchanged(results, index, path, pool) end
  end
end
