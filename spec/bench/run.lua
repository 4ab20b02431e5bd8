-- Runs the benchmarks of this folder, or those named in ONLY, and prints one table.
--
-- A benchmark is a file NAME_bench.lua that returns `function(report)`. It calls `report` with
--   { work =, wits =, peer =, ratio = number, least | most = target }    for a ratio, or
--   { work =, wits = text, figure = number, least | most = target }      for a figure of its own,
-- and raises when the two sides did not do the same work. harness.lua has the tools.
local FOLDER = arg[0]:match "^(.*)/"
package.path = FOLDER .. "/?.lua;" .. package.path
local lfs = require "lfs"

local COLUMNS = { "Work", "wits", "Peer", "Ratio", "Target", "" }

local function chosen_benchmarks(only)
  local all = {}
  for file in lfs.dir(FOLDER) do
    all[#all + 1] = file:match "^(.+)_bench%.lua$"
  end
  table.sort(all)
  local chosen = {}
  for name in only:gmatch "[^,%s]+" do
    if not lfs.attributes(("%s/%s_bench.lua"):format(FOLDER, name)) then
      io.stderr:write(
        ("There is no benchmark '%s'. Try %s.\n"):format(name, table.concat(all, ", "))
      )
      os.exit(2)
    end
    chosen[#chosen + 1] = name
  end
  return #chosen > 0 and chosen or all
end

local function cells_of(row)
  local value, target, verdict = row.ratio or row.figure, "", ""
  if row.least or row.most then
    local met = value >= (row.least or -math.huge) and value <= (row.most or math.huge)
    target = ("%s %g"):format(row.least and ">=" or "<=", row.least or row.most)
    verdict = met and "met" or "MISSED"
  end
  local ratio = row.ratio and (row.ratio < 3 and "%.2f" or "%.1f"):format(row.ratio)
  return { row.work, row.wits, row.peer or "", ratio or "", target, verdict }
end

local function print_table(lines)
  local widths, rule = {}, {}
  for column in ipairs(COLUMNS) do
    for _, cells in ipairs(lines) do
      widths[column] = math.max(widths[column] or 1, utf8.len(cells[column]))
    end
    rule[column] = ("-"):rep(widths[column])
  end
  table.insert(lines, 2, rule)
  for _, cells in ipairs(lines) do
    local padded = {}
    for column, cell in ipairs(cells) do
      padded[column] = cell .. (" "):rep(widths[column] - utf8.len(cell))
    end
    print("| " .. table.concat(padded, " | ") .. " |")
  end
end

local lines, failed = { COLUMNS }, false
local function report(row) lines[#lines + 1] = cells_of(row) end

for _, name in ipairs(chosen_benchmarks(os.getenv "ONLY" or "")) do
  io.stderr:write(("  bench   %s\n"):format(name))
  local ok, problem = pcall(function() require(name .. "_bench")(report) end)
  if not ok then io.stderr:write(("%s failed: %s\n"):format(name, problem)) end
  failed = failed or not ok
end
print_table(lines)
os.exit(not failed)
